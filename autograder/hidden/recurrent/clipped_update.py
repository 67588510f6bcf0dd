from math import hypot
from random import Random

import torch
from torch import Tensor

from autograder.hidden.recurrent._inputs import numbers, sizes
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import FLOAT32


def compare(answer: Answer, rng: Random, share: float, stale: bool = False) -> None:
    """The limit is `share` of the norm. The loss is Σ w² / 2, so a weight is its own gradient."""
    rows, columns, length = sizes(rng, 3)
    weights = [numbers(rng, *shape).requires_grad_() for shape in ((rows, columns), (length,))]
    for weight in weights:
        weight.grad = numbers(rng, *weight.shape) if stale else None
    whole = torch.cat([weight.flatten() for weight in weights])
    norm, expected = hypot(*whole.tolist()), [weight * min(1, share) for weight in weights]
    steps: list[list[Tensor]] = []

    def step() -> None:
        steps.append([weight.grad.clone() for weight in weights if weight.grad is not None])

    expect(answer(whole @ whole / 2, weights, share * norm, step), norm, within=FLOAT32)
    expect(steps, [expected], within=FLOAT32)


@part("a gradient that is too long", weight=2, trials=4)
def too_long(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.uniform(0.1, 0.8))


@part("a gradient within the limit", trials=4)
def short_enough(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.uniform(1.1, 3))


@part("gradients left from an earlier update", trials=4)
def left_over(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.choice([0.5, 2]), stale=True)
