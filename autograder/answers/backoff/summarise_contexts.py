from collections import Counter

import numpy as np

from autograder.answers.spec import edit
from lmlib.words import Context, Word

TAKEN = "D[min(count, 3) - 1]"

MUTANTS = [
    edit("one-discount", TAKEN, "D[0]"),
    edit("discount-off-by-one", TAKEN, "D[min(count, 2)]"),
    edit("large-counts-missed", TAKEN, "D[count - 1]"),
    edit("large-counts-missed", TAKEN, "D[count - 1] if count <= 3 else 0"),
    edit("wrong-order", "len(h)", "-1"),
    edit("wrong-order", "len(h)", "0"),
    edit("wrong-order", "len(h)", "len(h) - 1"),
    edit("discount-per-token", TAKEN, f"count * {TAKEN}"),
    edit("not-a-share", "freed / total", "freed"),
    edit("total-counts-types", "total += count", "total += 1"),
    edit(
        "searches-for-each-context",
        *("followers.values()", "[c for g in counts if g == h for c in counts[g].values()]"),
    ),
]


def by_counts_of_counts(
    counts: dict[Context, Counter[Word]], discounts: list[tuple[float, float, float]]
) -> object:
    def summary(h: Context) -> list[object]:
        row = np.array(list(counts[h].values()))
        kinds = [(row == 1).sum(), (row == 2).sum(), (row >= 3).sum()]
        return [row.sum(), np.dot(kinds, discounts[len(h)]) / row.sum()]

    return {h: summary(h) for h in counts}


ALTERNATIVES = [by_counts_of_counts]
