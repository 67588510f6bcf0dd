from collections.abc import Iterable
from fractions import Fraction
from random import Random

from autograder.hidden.smoothing._texts import Sample, draw, expect_distribution, very_small
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import BOS, Context


def oracle(sample: Sample, context: Context, delta: float) -> dict[str, Fraction]:
    """Each word's imagined count. Their sum is the denominator, so V is never needed."""
    mass = dict.fromkeys(sample.vocabulary, Fraction(delta))
    for token in sample.followers.get(context, []):
        mass[token] += 1
    return mass


def compare(answer: Answer, sample: Sample, contexts: Iterable[Context], delta: float) -> Answer:
    model: Answer = answer(sample.counts(), set(sample.words), delta)
    for context in contexts:
        expect_distribution(model, context, oracle(sample, context, delta))
    return model


@part("add-one bigrams", trials=5)
def add_one(answer: Answer, rng: Random) -> None:
    sample = draw(rng, 2)
    compare(answer, sample, sample.followers, 1)


@part("any δ, at any order", trials=3)
def any_delta(answer: Answer, rng: Random) -> None:
    for order in (1, 2, 3):
        sample = draw(rng, order)
        compare(answer, sample, sample.followers, 10 ** rng.uniform(-3, 1))


@part("unseen contexts and very small texts", trials=5)
def unseen(answer: Answer, rng: Random) -> None:
    sample = draw(rng, 2)
    compare(answer, sample, sample.unseen_contexts(), rng.uniform(0.01, 2))
    for sample in very_small(rng):
        compare(answer, sample, [(BOS,), *sample.followers], rng.uniform(0.01, 2))


@part("the start marker", trials=5)
def start_marker(answer: Answer, rng: Random) -> None:
    sample = draw(rng, 2)
    model = compare(answer, sample, [(BOS,)], 1)
    for context in (*sample.followers, *sample.unseen_contexts()):
        expect(model(BOS, context), 0)
