from collections.abc import Iterable
from fractions import Fraction
from random import Random

from autograder.hidden.smoothing._texts import Sample, draw, expect_distribution, very_small
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import BOS, Context, Word


def oracle(sample: Sample, context: Context, discount: float) -> dict[Word, Fraction]:
    """Each seen word pays each unseen word directly, so no count is made or lost."""
    tokens = sample.followers.get(context)
    if not tokens:
        return dict.fromkeys(sample.vocabulary, Fraction(1))
    mass = {word: Fraction(tokens.count(word)) for word in sample.vocabulary}
    receivers = [word for word in mass if word not in tokens]
    for payer in set(tokens):
        for receiver in receivers:
            payment = Fraction(discount) / len(receivers)
            mass[payer] -= payment
            mass[receiver] += payment
    return mass


def compare(answer: Answer, rng: Random, sample: Sample, contexts: Iterable[Context]) -> Answer:
    discount = rng.randint(1, 63) / 64
    model: Answer = answer(sample.counts(), set(sample.vocabulary), discount)
    for context in contexts:
        expect_distribution(model, context, oracle(sample, context, discount))
    return model


@part("contexts that were seen", weight=2, trials=3)
def seen(answer: Answer, rng: Random) -> None:
    for order in (2, 1, 3):
        sample = draw(rng, order)
        compare(answer, rng, sample, sample.followers)


@part("unseen contexts and the start marker", trials=5)
def unseen(answer: Answer, rng: Random) -> None:
    sample = draw(rng, 2)
    contexts = [(BOS,), *sample.unseen_contexts()]
    model = compare(answer, rng, sample, contexts)
    for context in contexts:
        expect(model(BOS, context), 0)


@part("very small texts and vocabularies", trials=5)
def small(answer: Answer, rng: Random) -> None:
    for sample in very_small(rng):
        compare(answer, rng, sample, [(BOS,), *sample.followers])
