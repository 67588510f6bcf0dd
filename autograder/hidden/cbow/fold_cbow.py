from itertools import pairwise
from random import Random

import torch

from autograder.hidden.cbow._inputs import affine, numbers
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import FLOAT32, follows_device

WORDS = 8


def compare(answer: Answer, rng: Random, sizes: list[int], *, device: bool = False) -> None:
    table = numbers(rng, WORDS, sizes[0])
    layers = [
        (numbers(rng, after, before), numbers(rng, after)) for before, after in pairwise(sizes)
    ]
    expected = []
    for vector in table:
        for weights, bias in layers:
            vector = affine(weights, bias, vector)
        expected.append(vector)
    arguments = torch.tensor(table), [(torch.tensor(w), torch.tensor(b)) for w, b in layers]
    expect(answer(*arguments), expected, within=FLOAT32)
    if device:
        expect(follows_device(answer, *arguments), True)


@part("one layer", weight=3, trials=3)
def one_layer(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.sample(range(2, 8), 2))
    compare(answer, rng, [4, 4])


@part("several layers", weight=2, trials=3)
def several_layers(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.sample(range(2, 8), 3))
    compare(answer, rng, rng.sample(range(2, 8), 5))


@part("any device", trials=1)
def any_device(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [5, 3], device=True)
