"""What the trainer is asked to learn: the next word, or a label."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor, nn

from lmlib.model import Floats, Scope
from lmlib.neural import batches
from lmlib.neural.batches import NOWHERE, Batch
from lmlib.neural.devices import device_of
from lmlib.neural.recipe import Recipe
from lmlib.neural.tokens import Data, Ids, Tokens

PAD = -100
"""The target at a padded place. It is torch's default `ignore_index`."""
SCORING_TOKENS = 2048
SCORING_ROWS = 64


class Loss(NamedTuple):
    total: Tensor
    predictions: int
    state: Any = None


class Task(Protocol):
    @property
    def identity(self) -> str:
        """Changes whenever the data does."""
        ...

    def batches(self, recipe: Recipe, rng: np.random.Generator) -> Sequence[Any]:
        """One epoch. Every epoch has the same number of batches."""
        ...

    def loss(self, module: nn.Module, batch: Any, state: Any) -> Loss: ...

    def validate(self, module: nn.Module) -> float:
        """The mean loss on held-out data."""
        ...


class LanguageTask:
    """Predict each token with a Network: from its sentence, or from its document as a stream."""

    def __init__(self, data: Data, scope: Scope = "sentence") -> None:
        self.data, self.scope = data, scope
        self.identity = f"{data.checksum} by {scope}"
        self._inputs = inputs_for(data.train, data.bos, scope)

    def batches(self, recipe: Recipe, rng: np.random.Generator) -> list[Batch]:
        if self.scope == "sentence":
            return batches.bucketed(self.data.train.sentence_ends, recipe.batch, rng)
        rows = max(1, recipe.batch // recipe.chunk)
        return batches.stream(len(self.data.train), rows, recipe.chunk, rng)

    def loss(self, module: nn.Module, batch: Batch, state: Any) -> Loss:
        scores, state = _run(module, self._inputs, self.data.train.ids, batch, state)
        return Loss(-scores.sum(), len(scores), _detached(state))

    def validate(self, module: nn.Module) -> float:
        return -float(score(module, self.data.valid, self.data.bos, self.scope).mean())


class LabelTask:
    """Predict a class from each row of `inputs`, with a module that returns a score per class."""

    def __init__(
        self, inputs: Tensor, labels: Tensor, valid_inputs: Tensor, valid_labels: Tensor
    ) -> None:
        self._train, self._valid = (inputs, labels), (valid_inputs, valid_labels)
        digest = hashlib.sha256()
        for tensor in (*self._train, *self._valid):
            digest.update(str(tensor.shape).encode() + tensor.numpy(force=True).tobytes())
        self.identity = digest.hexdigest()[:16]

    def batches(self, recipe: Recipe, rng: np.random.Generator) -> Sequence[Tensor]:
        return torch.split(torch.from_numpy(rng.permutation(len(self._train[1]))), recipe.batch)

    def loss(self, module: nn.Module, batch: Tensor, state: Any) -> Loss:
        return Loss(self._total(module, self._train, batch), len(batch))

    @torch.no_grad()
    def validate(self, module: nn.Module) -> float:
        rows = torch.arange(len(self._valid[1]))
        batches = torch.split(rows, SCORING_TOKENS)
        totals = (self._total(module, self._valid, each) for each in batches)
        return sum(map(float, totals)) / len(rows)

    @staticmethod
    def _total(module: nn.Module, part: tuple[Tensor, Tensor], rows: Tensor) -> Tensor:
        inputs, labels = (tensor[rows].to(device_of(module)) for tensor in part)
        return nn.functional.cross_entropy(module(inputs), labels, reduction="sum")


@torch.no_grad()
def score(network: nn.Module, tokens: Tokens, bos: int | Ids, scope: Scope) -> Floats:
    """The log probability of each token, in order. The network must be in evaluation mode."""
    inputs, result, state = inputs_for(tokens, bos, scope), np.empty(len(tokens)), None
    for batch in _scoring_batches(tokens, scope):
        scores, state = _run(network, inputs, tokens.ids, batch, state)
        result[batch.places[batch.places != NOWHERE]] = scores.float().cpu().numpy()
    return result


def _scoring_batches(tokens: Tokens, scope: Scope) -> Iterable[Batch]:
    if scope == "sentence":
        return batches.bucketed(tokens.sentence_ends, SCORING_TOKENS)
    return batches.documents(tokens.document_ends, SCORING_ROWS, SCORING_TOKENS)


def inputs_for(tokens: Tokens, bos: int | Ids, scope: Scope) -> Ids:
    """The token before each token: `bos`, or its own one, as a sentence or document starts."""
    inputs = np.roll(tokens.ids, 1)
    ends = tokens.sentence_ends if scope == "sentence" else tokens.document_ends
    inputs[ends - np.diff(ends, prepend=0)] = bos
    return inputs


def _run(network: nn.Module, inputs: Ids, targets: Ids, batch: Batch, state: Any) -> Any:
    real = batch.places != NOWHERE
    grids = np.where(real, inputs[batch.places], 0), np.where(real, targets[batch.places], PAD)
    x, y = (torch.from_numpy(grid).long().to(device_of(network)) for grid in grids)
    return network(x, y, state if batch.continues else None)


def _detached(state: Any) -> Any:
    if isinstance(state, tuple | list):
        parts: Iterator[Any] = map(_detached, state)
        return list(parts) if isinstance(state, list) else tuple(parts)
    return state.detach() if isinstance(state, Tensor) else state
