"""What notebook 6's experiments need: a small vocabulary, and stand-ins for unanswered exercises.

It is not part of `lmlib.neural`'s namespace. Import it as `from lmlib.neural import small_linear`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lmlib.neural.tokens import Tokens
from lmlib.vocabulary import UNK_ID


class Examples(NamedTuple):
    features: Tensor
    """[N, T]"""
    targets: Tensor
    """[N]"""

    def take(self, rows: Tensor | slice) -> "Examples":
        return Examples(self.features[rows], self.targets[rows])

    def batches(self, size: int, shuffle: torch.Generator | None = None) -> list["Examples"]:
        """All the examples, `size` at a time: in order, or shuffled with this generator."""
        count = len(self.targets)
        whole = self if shuffle is None else self.take(torch.randperm(count, generator=shuffle))
        features, targets = torch.split(whole.features, size), torch.split(whole.targets, size)
        return list(map(Examples, features, targets))


def sentences(tokens: Tokens, words: int) -> list[list[int]]:
    """Each sentence's ids and its EOS, with UNK for all but the first `words` of the vocabulary."""
    ids = np.where(tokens.ids < words, tokens.ids, UNK_ID)
    return [each.tolist() for each in np.split(ids, tokens.sentence_ends[:-1])]


def features(text: Sequence[Sequence[int]], offsets: Sequence[int], words: int) -> Tensor:
    """The features of every prediction in the text, as [N, T]."""
    ids = np.concatenate(text)
    depth = np.concatenate([np.arange(len(each)) for each in text])
    clues = np.stack([np.where(depth < back, words, np.roll(ids, back)) for back in offsets], 1)
    return torch.from_numpy(clues + np.cumsum([0] + [words + 1] * (len(offsets) - 1)))


def measure(weights: Tensor, bias: Tensor, batch: Examples) -> tuple[float, Tensor, Tensor]:
    """The mean loss and its two gradients, by autograd."""
    leaves = [each.detach().requires_grad_() for each in (weights, bias)]
    with torch.enable_grad():
        evidence = functional.embedding_bag(batch.features, leaves[0], mode="sum")
        loss = functional.cross_entropy(evidence + leaves[1], batch.targets)
    first, second = torch.autograd.grad(loss, leaves)
    return loss.item(), first, second


def step(
    weights: Tensor, bias: Tensor, batch: Examples, *, rate: float, decay: float, train: bool
) -> float:
    loss, *slopes = measure(weights, bias, batch)
    for tensor, slope, pull in zip((weights, bias), slopes, (decay, 0), strict=True):
        if train:
            tensor.sub_(slope.add_(tensor, alpha=pull), alpha=rate)
    return loss
