"""Random tensors that come from a check's own generator, and not from torch's."""

import math
from random import Random

import torch
from torch import Tensor


def uniform(rng: Random, *shape: int) -> Tensor:
    return torch.tensor([rng.uniform(-1, 1) for _ in range(math.prod(shape))]).reshape(shape)


def sizes(rng: Random, count: int) -> list[int]:
    """All different, so that no two axes can be confused."""
    return rng.sample(range(2, 8), count)
