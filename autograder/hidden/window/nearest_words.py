import math
from random import Random

import torch
from torch import Tensor

from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import follows_device

ROWS = 12


def draw(rng: Random) -> tuple[int, Tensor, list[int]]:
    """Vectors built at known angles to the word's, far enough apart that rounding cannot matter."""
    word, *ranked = rng.sample(range(ROWS), ROWS)
    angles = [0, *sorted(rng.sample(range(10, 171, 5), ROWS - 1))]
    tilt, vectors = rng.uniform(0, math.tau), torch.zeros(ROWS, 3)
    for row, angle in zip([word, *ranked], map(math.radians, angles), strict=True):
        turn, length = rng.uniform(0, math.tau), 3 ** rng.uniform(-2, 2)
        along = complex(math.cos(angle), math.sin(angle) * math.cos(turn))
        along *= complex(math.cos(tilt), math.sin(tilt))
        across = math.sin(angle) * math.sin(turn)
        vectors[row] = length * torch.tensor([along.real, along.imag, across])
    return word, vectors, ranked


@part("vectors of many lengths", weight=4)
def ordinary(answer: Answer, rng: Random) -> None:
    word, vectors, ranked = draw(rng)
    count = rng.randint(1, 5)
    expect(answer(word, vectors, count), ranked[:count])


@part("every other word, and words that point the same way", trials=3)
def edges(answer: Answer, rng: Random) -> None:
    word, vectors, ranked = draw(rng)
    expect(answer(word, vectors, ROWS - 1), ranked)
    twin = ranked.pop()
    vectors = vectors.clone()
    vectors[twin] = 2 * vectors[word]
    expect(answer(word, vectors, 3), [twin, *ranked[:2]])
    expect(answer(twin, vectors, 3), [word, *ranked[:2]])
    opposites = torch.tensor([[0.0, rng.randint(1, 9)], [0.0, -rng.randint(1, 9)]])
    expect([answer(0, opposites, 1), answer(1, opposites, 1)], [[1], [0]])


@part("works on the vectors' device", trials=1)
def device(answer: Answer, rng: Random) -> None:
    word, vectors, ranked = draw(rng)
    expect(answer(word, vectors, 4), ranked[:4])
    expect(follows_device(answer, word, vectors, 4), True)
