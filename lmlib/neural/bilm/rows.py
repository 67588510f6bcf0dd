"""Sentences as both directions read them: between two EOS markers, and padded with more."""

from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from lmlib.errors import UserError
from lmlib.neural.batches import grid
from lmlib.neural.spellings import Spellings, endings, spell
from lmlib.neural.tokens import Ids, Places, Tokens
from lmlib.vocabulary import UNK_ID, Vocabulary
from lmlib.words import Document

MOST_WORDS = 100_000


class Framed(NamedTuple):
    inputs: Tensor
    """The input ids; or the spellings, [batch, time, width]."""
    ids: Tensor
    lengths: Tensor
    """With both markers."""


class Rows:
    def __init__(self, tokens: Tokens, vocabulary: Vocabulary) -> None:
        self.tokens, self.vocabulary, self.ends = tokens, vocabulary, tokens.sentence_ends
        self.lengths = np.diff(self.ends, prepend=0) + 1
        if (longest := self.lengths.max(initial=0) - 2) > MOST_WORDS:
            raise UserError(
                f"A sentence has {longest:,} words, and a biLM reads at most {MOST_WORDS:,} at "
                "once. Put a line break in it."
            )

    @classmethod
    def of(cls, sentences: Document, vocabulary: Vocabulary) -> Self:
        return cls(Tokens.encode([sentences], vocabulary), vocabulary)

    def places(self, sentences: Places) -> Places:
        """A row opens on the EOS of the sentence before. Place −1, the last token, is EOS too."""
        return grid(self.ends[sentences] - self.lengths[sentences], self.ends[sentences])

    def framed(self, sentences: Places, spelled: bool, device: torch.device) -> Framed:
        places = self.places(sentences)
        inputs = self._spell(places) if spelled else self.input_ids[places]
        arrays = (inputs, self.tokens.ids[places], self.lengths[sentences])
        return Framed(*(torch.from_numpy(each).to(device).long() for each in arrays))

    @cached_property
    def input_ids(self) -> Ids:
        """An unknown word is read as V plus the number of its ending."""
        return self._renumbered(endings(self.tokens.unknown))

    def _renumbered(self, unknown: Ids) -> Ids:
        ids = self.tokens.ids.copy()
        ids[ids == UNK_ID] = len(self.vocabulary) + unknown
        return ids

    def _spell(self, places: Places) -> Spellings:
        table, entries = self._spellings
        return table[entries[places]]

    @cached_property
    def _spellings(self) -> tuple[Spellings, Ids]:
        """The vocabulary's and then each unknown token's, and every token's row among them."""
        entries = self._renumbered(np.arange(len(self.tokens.unknown), dtype=np.int32))
        return np.concatenate([_spelled(self.vocabulary), self.tokens.unknown]), entries


@lru_cache(2)
def _spelled(vocabulary: Vocabulary) -> Spellings:
    return spell(vocabulary)
