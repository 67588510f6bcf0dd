from collections.abc import Iterable
from random import Random

from autograder.hidden.inputs import random_distribution
from autograder.hidden.smoothing._texts import Sample, draw
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Context


def compare(answer: Answer, rng: Random, sample: Sample, contexts: Iterable[Context]) -> None:
    model = {context: random_distribution(rng, sample.vocabulary) for context in contexts}
    counts, vocabulary = sample.counts(), sample.vocabulary
    for context, shares in model.items():
        # Each occurrence of the context is split among the words.
        tokens = sample.followers.get(context, [])
        expected = {word: sum(share for _ in tokens) for word, share in shares.items()}
        got = answer(context, counts, lambda word, context: model[context][word], vocabulary)
        expect(got, expected)


@part("contexts that were seen", trials=2)
def seen(answer: Answer, rng: Random) -> None:
    for order in (1, 2, 3):
        sample = draw(rng, order)
        compare(answer, rng, sample, sample.followers)


@part("seen and unseen contexts together", trials=5)
def unseen(answer: Answer, rng: Random) -> None:
    sample = draw(rng, 2)
    compare(answer, rng, sample, [*sample.unseen_contexts(), *sample.followers])
