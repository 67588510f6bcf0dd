import math
from itertools import permutations
from random import Random
from statistics import mean

from autograder.hidden.inputs import random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Word

# Long enough that no shuffle comes out as the original.
LONG = 18
SHUFFLES = 1500
# Over five standard deviations of a mean of that many contests.
MARGIN = 0.065

# The original's log probability, any other order's, and what the contest is worth.
Contest = tuple[float, float, float]
WIN, LOSS = (-20.0, -20.001, 1.0), (-31.0, -7.0, 0.0)
TIES = [(-8.0, -8.0, 0.5), (-8.0, -8.0 - 1e-13, 0.5), (-8.0, -8.0 + 1e-13, 0.5)]
IMPOSSIBLE = [(-math.inf, -math.inf, 0.5), (-9.0, -math.inf, 1.0), (-math.inf, -9.0, 0.0)]


def compare(answer: Answer, rng: Random, contests: list[Contest]) -> None:
    sentences = [random_words(rng, LONG + rng.randint(0, 5)) for _ in contests]
    by_words = {
        tuple(sorted(sentence)): (sentence, contest)
        for sentence, contest in zip(sentences, contests, strict=True)
    }

    def log_probability(words: list[Word]) -> float:
        original, (own, other, _) = by_words[tuple(sorted(words))]
        return own if list(words) == original else other

    got = answer(sentences, log_probability, Random(rng.random()), rng.randint(1, 4))
    expect(got, mean(worth for _, _, worth in contests))


def compare_by_rank(answer: Answer, rng: Random, length: int, beaten: int) -> None:
    """The sentence beats this many orders of its words, ties with itself, and loses to the rest."""
    orders = list(permutations(random_words(rng, length)))
    rng.shuffle(orders)

    def log_probability(words: list[Word]) -> float:
        return orders.index(tuple(words)) - 10.0

    got = answer([list(orders[beaten])], log_probability, Random(rng.random()), SHUFFLES)
    expect(got, (beaten + 0.5) / len(orders), within=MARGIN)


@part("clear wins and losses", weight=2)
def clear(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [WIN] * rng.randint(1, 4) + [LOSS] * rng.randint(1, 4))


@part("ties, near ties and impossible sentences", trials=3)
def ties(answer: Answer, rng: Random) -> None:
    for contest in (*TIES, *IMPOSSIBLE):
        compare(answer, rng, [LOSS, contest, *[WIN] * rng.randint(1, 3)])


@part("every order is drawn equally often", trials=1)
def fair(answer: Answer, rng: Random) -> None:
    compare_by_rank(answer, rng, length=2, beaten=1)
    compare_by_rank(answer, rng, length=3, beaten=rng.choice([1, 4]))
