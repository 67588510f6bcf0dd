from random import Random

import numpy as np
import torch
from torch import nn

from autograder.hidden.cbow._inputs import numbers
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.cbow._tools import SGD, with_weights
from lmlib.checks.tensors import FLOAT32, follows_device

FEATURES, CLASSES = 6, 4


def compare(
    answer: Answer, rng: Random, steps: int, *, weights: bool = True, device: bool = False
) -> None:
    """The oracle is a linear model, with its gradient worked out by hand."""
    W, b = np.array(numbers(rng, CLASSES, FEATURES)), np.array(numbers(rng, CLASSES))
    model = with_weights(nn.Linear(FEATURES, CLASSES), W.tolist(), b.tolist())
    rate = rng.uniform(0.3, 0.9)
    optimiser = SGD(model.parameters(), rate)
    for _ in range(steps):
        batch = rng.choice((3, 5, 7))
        rows = numbers(rng, batch, FEATURES)
        labels = [rng.randrange(CLASSES) for _ in rows]
        odds = np.exp(np.array(rows) @ W.T + b)
        chances = odds / odds.sum(axis=1, keepdims=True)
        arguments = model, torch.tensor(rows), torch.tensor(labels), optimiser
        expect(answer(*arguments), -np.log(chances[range(batch), labels]).mean(), within=FLOAT32)
        errors = (chances - np.eye(CLASSES)[labels]) / batch
        W, b = W - rate * errors.T @ np.array(rows), b - rate * errors.sum(axis=0)
        if weights:
            expect(list(model.parameters()), [W, b], within=FLOAT32)
    if device:
        expect(follows_device(answer, *arguments), True)


@part("the loss", weight=2, trials=3)
def loss(answer: Answer, rng: Random) -> None:
    compare(answer, rng, 1, weights=False)


@part("the weights after one step", weight=2, trials=3)
def one_step(answer: Answer, rng: Random) -> None:
    compare(answer, rng, 1)


@part("several steps in a row", weight=3, trials=2)
def several_steps(answer: Answer, rng: Random) -> None:
    compare(answer, rng, 3)


@part("any device", trials=1)
def any_device(answer: Answer, rng: Random) -> None:
    compare(answer, rng, 1, weights=False, device=True)
