"""Random tensors, and a model with a memory whose every score is easy to work out."""

from math import exp, log, prod
from random import Random

import torch
from torch import Tensor


def numbers(rng: Random, *shape: int) -> Tensor:
    return torch.tensor([rng.uniform(-1, 1) for _ in range(prod(shape))]).reshape(shape)


def sizes(rng: Random, count: int) -> list[int]:
    """All different, so that no two axes can be confused."""
    return rng.sample(range(2, 8), count)


class Summing:
    """The scores at a place are the sum of a row of `table` for each token read so far."""

    def __init__(self, rng: Random, words: int) -> None:
        self.table = numbers(rng, words + 1, words).requires_grad_()

    def __call__(self, inputs: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        scores = self.table.to(inputs.device)[inputs].cumsum(1)
        if state is not None:
            scores = scores + state[:, None]
        return scores, scores[:, -1]

    def losses(self, tokens: list[int]) -> list[float]:
        """−ln P of each token after the first."""
        rows, result = self.table.tolist(), []
        for place in range(1, len(tokens)):
            scores = list(map(sum, zip(*(rows[each] for each in tokens[:place]), strict=True)))
            result.append(log(sum(map(exp, scores))) - scores[tokens[place]])
        return result
