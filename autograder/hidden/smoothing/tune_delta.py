import math
from collections.abc import Sequence
from random import Random

from autograder.hidden.inputs import random_text, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Document

Text = Sequence[Document]


def candidates(rng: Random, count: int) -> list[float]:
    return [thousandths / 1000 for thousandths in rng.sample(range(1, 2000), count)]


def compare(answer: Answer, rng: Random, on_valid: dict[float, float], best: float) -> None:
    """The winner is planted, so no search is needed to know it. Other texts give other figures."""
    words = random_words(rng, 5)
    train, valid, test = ([random_text(rng, words, size)] for size in (4, 3, 2))

    def measure(delta: float, learn_from: Text, score_on: Text) -> float:
        if (learn_from, score_on) == (train, valid):
            return on_valid[delta]
        return Random(repr((float(delta), learn_from, score_on))).uniform(50, 900)

    got = answer(list(on_valid), measure, train, valid, test)
    expect(got, (best, measure(best, train, test)))


@part("candidates in order")
def in_order(answer: Answer, rng: Random) -> None:
    deltas = sorted(candidates(rng, rng.randint(4, 8)))
    best = rng.choice(deltas)
    compare(answer, rng, {delta: 100 + 50 * abs(math.log(delta / best)) for delta in deltas}, best)


@part("candidates in any order")
def any_order(answer: Answer, rng: Random) -> None:
    on_valid = {delta: rng.uniform(200, 900) for delta in candidates(rng, rng.randint(5, 9))}
    best = rng.choice(list(on_valid))
    compare(answer, rng, on_valid | {best: rng.uniform(100, 199)}, best)


@part("one candidate, and huge or infinite perplexities")
def edges(answer: Answer, rng: Random) -> None:
    best, other, worst = candidates(rng, 3)
    compare(answer, rng, {worst: math.inf, best: 1e12, other: 2e12}, best)
    compare(answer, rng, {best: rng.uniform(100, 900)}, best)
    compare(answer, rng, {best: math.inf}, best)
