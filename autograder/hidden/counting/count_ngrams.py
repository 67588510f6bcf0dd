from random import Random

from autograder.hidden.inputs import random_sentence, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Context, Word

Pairs = list[tuple[Context, Word]]


def oracle(pairs: Pairs) -> dict[Context, dict[Word, int]]:
    return {h: {w: pairs.count((g, w)) for g, w in pairs if g == h} for h in dict(pairs)}


def draw(rng: Random, shortest: int, longest: int) -> Pairs:
    words = random_words(rng, 4)
    return [
        (tuple(random_sentence(rng, words, shortest, longest)), rng.choice(words))
        for _ in range(30)
    ]


@part("bigrams")
def bigrams(answer: Answer, rng: Random) -> None:
    pairs = draw(rng, 1, 1)
    expect(answer(pairs), oracle(pairs))


@part("contexts of mixed lengths, read from an iterator")
def mixed(answer: Answer, rng: Random) -> None:
    pairs = draw(rng, 0, 3)
    expect(answer(iter(pairs)), oracle(pairs))
    expect(answer(iter([])), {})
