from collections import deque
from random import Random

from autograder.hidden.inputs import random_sentence, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import BOS, EOS, Context, Word


def oracle(sentence: list[Word], n: int) -> list[tuple[Context, Word]]:
    window = deque([BOS], maxlen=n - 1)
    pairs = []
    for word in (*sentence, EOS):
        pairs.append((tuple(window), word))
        window.append(word)
    return pairs


def compare(answer: Answer, sentence: list[Word], n: int) -> None:
    pairs = list(answer(sentence, n))
    expect(pairs, oracle(sentence, n))
    expect([isinstance(context, tuple) for context, _ in pairs], [True] * len(pairs))


@part("bigrams")
def bigrams(answer: Answer, rng: Random) -> None:
    compare(answer, random_sentence(rng, random_words(rng, 4), 2, 9), 2)


@part("longer n-grams")
def longer(answer: Answer, rng: Random) -> None:
    compare(answer, random_sentence(rng, random_words(rng, 4), 6, 12), rng.randint(3, 6))


@part("unigrams, and sentences shorter than n")
def edges(answer: Answer, rng: Random) -> None:
    words = random_words(rng, 4)
    compare(answer, random_sentence(rng, words), 1)
    compare(answer, random_sentence(rng, words, 1, 2), rng.randint(4, 7))
    compare(answer, [], rng.randint(1, 4))
