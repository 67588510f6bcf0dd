from collections.abc import Callable
from random import Random

import torch
from torch import Tensor, nn

from autograder.hidden.cbow._inputs import Matrix, Vector, affine, mean, numbers, padded, sentences
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.cbow._tools import gradient, largest, with_weights
from lmlib.checks.tensors import FLOAT32, follows_device

WORDS, SIZE, CLASSES = 11, 5, 3


def averaged(vectors: Tensor, mask: Tensor) -> Tensor:
    return torch.stack([row[keep.bool()].mean(0) for row, keep in zip(vectors, mask, strict=True)])


def maxima(vectors: Matrix) -> Vector:
    return [max(column) for column in zip(*vectors, strict=True)]


def compare(
    answer: Answer,
    rng: Random,
    batches: list[list[list[int]]],
    pool: Callable[[Tensor, Tensor], Tensor] = averaged,
    oracle: Callable[[Matrix], Vector] = mean,
) -> nn.Module:
    table, weights = numbers(rng, WORDS, SIZE), numbers(rng, CLASSES, SIZE)
    bias = numbers(rng, CLASSES)
    model = with_weights(answer(WORDS, SIZE, CLASSES, pool), table, weights, bias)
    for extra, rows in enumerate(batches):
        expected = [affine(weights, bias, oracle([table[word] for word in row])) for row in rows]
        expect(model(padded(rows, extra)), expected, within=FLOAT32)
    return model


@part("sentences of one length", trials=3)
def unpadded(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [sentences(rng, WORDS, [6] * 4)])


@part("padding and batch order change nothing", weight=3, trials=3)
def with_padding(answer: Answer, rng: Random) -> None:
    rows = [*sentences(rng, WORDS, [7, 1, rng.randint(2, 6)]), [0, 4]]
    compare(answer, rng, [rows, rows[::-1], rows[2:3]])


@part("another way of pooling", trials=2)
def other_pool(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [sentences(rng, WORDS, [6, 2])], largest, maxima)


@part("it can be trained, on any device", trials=1)
def trainable(answer: Answer, rng: Random) -> None:
    rows = sentences(rng, WORDS, [1, 1])
    model = compare(answer, rng, [rows], largest, maxima)
    for weight in model.parameters():
        expect(gradient(model(padded(rows)), weight) is None, False)
    expect(follows_device(model, padded(rows, 2)), True)
