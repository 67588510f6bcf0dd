"""Cut tokens into batches. A batch is a grid of places in the text, with −1 for padding."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lmlib.neural.tokens import Places

NOWHERE = -1


class Batch(NamedTuple):
    places: Places
    continues: bool
    """Whether each row carries on from the same row of the batch before."""


def bucketed(ends: Places, tokens: int, rng: np.random.Generator | None = None) -> list[Batch]:
    """Whole sentences, a row each, grouped by length so that little of a batch is padding.

    A sentence longer than a batch is cut into batches that continue each other.
    """
    lengths = np.diff(ends, prepend=0)
    return [
        batch
        for rows in alike_in_length(lengths, tokens, rng)
        for batch in _chunks(ends[rows] - lengths[rows], ends[rows], tokens)
    ]


def alike_in_length(
    lengths: Places, tokens: int, rng: np.random.Generator | None = None
) -> list[Places]:
    """Groups of sentence numbers. Padded, a group has at most `tokens`, or is one sentence."""
    order = np.arange(len(lengths)) if rng is None else rng.permutation(len(lengths))
    order = order[np.argsort(-lengths[order], kind="stable")]
    groups, taken = [], 0
    while taken < len(order):
        groups.append(order[taken : taken + max(1, tokens // lengths[order[taken]])])
        taken += len(groups[-1])
    if rng is not None:
        rng.shuffle(groups)
    return groups


def grid(starts: Places, ends: Places) -> Places:
    """The places from each start to its end, a row each."""
    return next(_chunks(starts, ends, int((ends - starts).max()))).places


def stream(length: int, rows: int, chunk: int, rng: np.random.Generator) -> list[Batch]:
    """The whole text as `rows` parallel streams, read `chunk` tokens at a time.

    It is read as a ring from a random start, so each epoch cuts it in new places.
    """
    bounds = np.linspace(0, length, min(rows, length) + 1).astype(np.int64)
    start = rng.integers(length)
    return [
        Batch(np.where(places == NOWHERE, NOWHERE, (places + start) % length), continues)
        for places, continues in _chunks(bounds[:-1], bounds[1:], chunk)
    ]


def documents(ends: Places, rows: int, tokens: int) -> Iterator[Batch]:
    """Each document as a row of its own, from its start: the way to score a stream model."""
    lengths = np.diff(ends, prepend=0)
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        # Documents under half the length of the longest wait for a later batch.
        alike = order[:rows][2 * lengths[order[:rows]] >= lengths[order[0]]]
        yield from _chunks(ends[alike] - lengths[alike], ends[alike], max(1, tokens // len(alike)))
        order = order[len(alike) :]


def _chunks(starts: Places, ends: Places, width: int) -> Iterator[Batch]:
    longest = int((ends - starts).max())
    for offset in range(0, longest, width):
        places = starts[:, None] + np.arange(offset, min(offset + width, longest))
        yield Batch(np.where(places < ends[:, None], places, NOWHERE), continues=offset > 0)
