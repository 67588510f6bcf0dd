from random import Random

import numpy as np
import torch
from torch import Tensor

from autograder.hidden.linear._inputs import matrix, sizes
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import FLOAT32


def measure(weights: Tensor, bias: Tensor, batch: float) -> tuple[float, Tensor, Tensor]:
    """Half the squared distance of every parameter from `batch`, and its gradients."""
    gaps = weights - batch, bias - batch
    return sum(float(gap.square().sum()) for gap in gaps) / 2, *gaps


def compare(answer: Answer, rng: Random, decay: float, flags: list[bool]) -> None:
    f, _, v = sizes(rng)
    w, b = np.array(matrix(rng, f, v)), np.array(matrix(rng, 1, v)[0])
    weights, bias = torch.tensor(w).float(), torch.tensor(b).float()
    for train in flags:
        goal, rate = rng.uniform(-1, 1), rng.uniform(0.1, 0.6)
        loss = (np.append(w, b) - goal) @ (np.append(w, b) - goal) / 2
        expect(answer(weights, bias, goal, measure, rate, decay, train), loss, within=FLOAT32)
        if train:
            w, b = (1 - rate - rate * decay) * w + rate * goal, (1 - rate) * b + rate * goal
        expect([weights, bias], [w, b], within=FLOAT32)


@part("steps without decay", trials=3)
def plain(answer: Answer, rng: Random) -> None:
    compare(answer, rng, 0.0, [True, True])


@part("steps with decay", trials=3)
def decayed(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.uniform(0.1, 0.5), [True, True])


@part("validation changes nothing", trials=3)
def validation(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.uniform(0.1, 0.5), [False, False])
