"""Instruments for notebook 10: how far back a recurrent model looks, and what its gates do."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from lmlib.errors import UserError
from lmlib.model import LanguageModel
from lmlib.neural.network import NeuralModel
from lmlib.neural.tokens import Data
from lmlib.probes import Pair, ProbeSet
from lmlib.words import BOS, Context, Word

Layer = TypeVar("Layer", bound=nn.Module)
Loss = Callable[[Tensor], Tensor]


def by_distance(twins: ProbeSet) -> dict[int, ProbeSet]:
    """Twins whose histories differ in one word, by how many places before the ending it is."""
    bands: dict[int, list[Pair]] = defaultdict(list)
    for one, other in zip(twins.pairs[::2], twins.pairs[1::2], strict=False):
        backwards = zip(reversed(one.history), reversed(other.history), strict=False)
        differences = [place for place, (a, b) in enumerate(backwards, start=1) if a != b]
        if len(differences) != 1:
            raise UserError(f"The set '{twins.title}' is not made of twins that differ in a word.")
        bands[differences[0]] += [one, other]
    return {d: ProbeSet(f"{twins.title} at {d}", tuple(bands[d])) for d in sorted(bands)}


def mean_lead(twins: ProbeSet, model: LanguageModel) -> float:
    """The mean of log₂ P(right) / P(wrong). Over twins, a liking for one ending cancels out.

    Each history must be part of one sentence.
    """

    # Two texts with one history differ only in their endings and in the EOS that follows.
    def total(texts: list[Context]) -> float:
        logs = model.log_probabilities([[list(text)] for text in texts])
        ends = np.cumsum([len(text) + 1 for text in texts]) - 1
        return float(np.delete(logs, ends).sum())

    right = total([pair.history + pair.right for pair in twins.pairs])
    wrong = total([pair.history + pair.wrong for pair in twins.pairs])
    return (right - wrong) / len(twins.pairs) / math.log(2)


def last_word_loss(
    model: NeuralModel, data: Data, length: int, rows: int = 100
) -> tuple[Loss, Tensor]:
    """Passages of validation text as word vectors, [rows, length, size], after a function from
    such vectors to the loss on the word that follows each passage, [rows]."""
    ids = torch.from_numpy(data.valid.ids).long()
    starts = torch.linspace(0, len(ids) - length - 1, rows).long()
    passages = ids[starts[:, None] + torch.arange(length + 1)]
    network = model.network.eval()
    embedding = _first(network.body, nn.Embedding)

    def loss(vectors: Tensor) -> Tensor:
        with embedding.register_forward_hook(lambda *_: vectors):
            hidden, _ = network.body(passages[:, :-1], None)
        log_probabilities: Tensor = network.head(hidden[:, -1], passages[:, -1].contiguous())
        return -log_probabilities

    return loss, embedding(passages[:, :-1]).detach()


def gradient_sizes(loss: Loss, vectors: Tensor) -> list[float]:
    """The mean length of the loss's gradient at each position, from the last one backwards."""
    _, slopes = torch.autograd.functional.vjp(loss, vectors, vectors.new_ones(len(vectors)))  # type: ignore[no-untyped-call]
    return [float(each.square().sum(1).sqrt().mean()) for each in reversed(slopes.unbind(1))]


@torch.no_grad()
def gates(model: NeuralModel, words: Sequence[Word]) -> dict[str, Tensor]:
    """The lowest LSTM layer's three gates as it reads the start of a text, each [time, units]."""
    body = model.network.eval().body
    layer, read = _first(body, nn.LSTM), []
    ids = torch.from_numpy(model.vocabulary.ids([BOS, *words])).long()
    with layer.register_forward_pre_hook(lambda _, arguments: read.append(arguments[0][0])):
        body(ids[None], None)
    from_input, from_state, *biases = layer.all_weights[0]
    state, rows = (torch.zeros(1, layer.hidden_size),) * 2, []
    for vector in read[0]:
        rows.append(from_input @ vector + from_state @ state[0][0] + sum(biases))
        state = torch.lstm_cell(vector[None], state, from_input, from_state, *biases)
    opened = torch.stack(rows[1:]).sigmoid().view(len(words), 4, -1)
    return {"input": opened[:, 0], "forget": opened[:, 1], "output": opened[:, 3]}


def _first(body: nn.Module, kind: type[Layer]) -> Layer:
    for layer in body.modules():
        if isinstance(layer, kind):
            return layer
    raise UserError(f"This model has no nn.{kind.__name__} to look into.")
