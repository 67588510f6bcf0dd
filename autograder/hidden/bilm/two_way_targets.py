from random import Random

import torch

from autograder.hidden.bilm._draws import neighbours, uneven_lengths
from autograder.hidden.spec import Answer, expect, part


def draw(rng: Random, lengths: list[int]) -> tuple[list[list[int]], int]:
    eos = rng.randint(10, 19)
    sentences = [rng.choices(range(20, 90), k=length) for length in lengths]
    if longest := max(sentences, key=len):
        longest[rng.randrange(len(longest))] = 0
    return sentences, eos


def compare(answer: Answer, sentences: list[list[int]], eos: int) -> None:
    expected = [neighbours(sentences, eos, step) for step in (0, 1, -1)]
    got = tuple(answer(sentences, eos))
    expect(got, expected)
    expect([grid.dtype == torch.long for grid in got], [True] * 3)


@part("sentences of one length", trials=3)
def unpadded(answer: Answer, rng: Random) -> None:
    compare(answer, *draw(rng, [rng.randint(2, 6)] * rng.randint(1, 3)))


@part("sentences of different lengths, in either order", trials=3)
def padded(answer: Answer, rng: Random) -> None:
    sentences, eos = draw(rng, uneven_lengths(rng, 4, 1, rng.randint(3, 7)))
    compare(answer, sentences, eos)
    compare(answer, sentences[::-1], eos)


@part("empty sentences, among others and alone", trials=2)
def empty(answer: Answer, rng: Random) -> None:
    compare(answer, *draw(rng, uneven_lengths(rng, 3, 0, rng.randint(2, 6))))
    compare(answer, *draw(rng, [0]))
