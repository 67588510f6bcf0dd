"""Estimate how much to take from each count, from how many n-grams were seen once, twice, ..."""

import numpy as np

from lmlib.model import Floats
from lmlib.ngram.trie import Ints

Discounts = tuple[float, ...]
"""What is taken from a count of 1, of 2, and so on. The last also serves every larger count."""

KATZ_LIMIT = 5
"""Katz trusts counts above this as they are."""


def amounts_taken(counts: Ints, discounts: Discounts) -> Floats:
    return np.array((0.0, *discounts)).take(counts, mode="clip")


def modified_kneser_ney(counts: Ints) -> Discounts | None:
    """Chen and Goodman's D1, D2 and D3+, or None if these counts give no usable values."""
    n = _counts_of_counts(counts, up_to=4)
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


def good_turing(counts: Ints) -> Discounts | None:
    """Katz's discounts for the counts 1..k, which together free the mass n₁ / N.

    k is the largest limit at which every count shrinks but stays positive. None if there is none.
    """
    n = _counts_of_counts(counts, up_to=KATZ_LIMIT + 1)
    for k in range(KATZ_LIMIT, 1, -1):
        if not all(n[1 : k + 1]) or (k + 1) * n[k + 1] >= n[1]:
            continue
        scale = n[1] / (n[1] - (k + 1) * n[k + 1])
        discounts = [scale * (c - (c + 1) * n[c + 1] / n[c]) for c in range(1, k + 1)]
        # The margin keeps rounding from passing a discount that takes the whole count.
        if all(0 < discount < c - 1e-9 for c, discount in enumerate(discounts, start=1)):
            return (*discounts, 0.0)
    return None


def _counts_of_counts(counts: Ints, up_to: int) -> list[int]:
    return [int(np.count_nonzero(counts == c)) for c in range(up_to + 1)]
