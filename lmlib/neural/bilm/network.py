"""The biLM's layers. Their names are those of notebook 12's model, whose weights they take."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from lmlib.neural.bilm.characters import CharacterCNN
from lmlib.neural.bilm.rows import Framed
from lmlib.neural.bodies import SharedDropout, TiedEmbedding
from lmlib.neural.devices import head_precision
from lmlib.neural.heads import AdaptiveSoftmax
from lmlib.neural.padding import real_places, reversed_rows
from lmlib.neural.spellings import ENDINGS


class Stacks(nn.Module):
    def __init__(self, size: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, size, batch_first=True) for _ in range(depth)) for _ in "fb"
        )
        self.dropout = SharedDropout(dropout)

    def forward(self, vectors: Tensor, lengths: Tensor) -> list[list[Tensor]]:
        """The forward and the backward states at each depth, each in its own order of reading."""
        levels = [[vectors, reversed_rows(vectors, lengths)]]
        for pair in zip(self.forwards, self.backwards, strict=True):
            below = levels[-1]
            made = [cells(self.dropout(each))[0] for cells, each in zip(pair, below, strict=True)]
            levels.append(made if len(levels) == 1 else list(map(torch.add, below, made)))
        return levels


class TwoWayNetwork(nn.Module):
    def __init__(
        self, counts: ArrayLike, size: int, depth: int, dropout: float, spelled: bool
    ) -> None:
        super().__init__()
        self.size, self.depth, self.spelled = size, depth, spelled
        words = None if spelled else TiedEmbedding(np.size(counts) + ENDINGS, size)
        self.embed = nn.Sequential(words or CharacterCNN(size), nn.LayerNorm(size))
        self.stacks = Stacks(size, depth, dropout)
        self.top = nn.Sequential(nn.LayerNorm(size), SharedDropout(dropout))
        self.head: Any = AdaptiveSoftmax(size, counts, words)

    def forward(self, rows: Framed) -> Tensor:
        """Log probabilities, [2, predictions]: row by row, each direction in its own order."""
        tops = self.stacks(self.embed(rows.inputs), rows.lengths)[-1]
        hidden = self.top(torch.cat(tops)).flatten(0, 1)
        read = torch.cat([rows.ids, reversed_rows(rows.ids, rows.lengths)])
        has_target = real_places(rows.lengths.repeat(2) - 1, read.shape[1])
        predicting = has_target.flatten().nonzero()[:, 0]
        with head_precision(self.training, hidden.device):
            scores = self.head(hidden.index_select(0, predicting), read.flatten()[predicting + 1])
        return scores.view(2, -1)  # type: ignore[no-any-return]

    def layers(self, rows: Framed) -> Tensor:
        """[batch, words, depth + 1, 2 × size], with no markers, and zeros after a row's end."""
        levels = self.stacks(self.embed(rows.inputs), rows.lengths)
        halves = [half for a, b in levels for half in (a, reversed_rows(b, rows.lengths))]
        every = torch.cat([half[:, 1:-1] for half in halves], -1)
        padding = ~real_places(rows.lengths - 2, every.shape[1])
        return torch.unflatten(every.masked_fill_(padding[..., None], 0), -1, (len(levels), -1))
