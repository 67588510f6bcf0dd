from collections import Counter

import numpy as np

from autograder.answers.spec import edit
from lmlib.words import Word

KEPT = "(c - discount) / total"
NORMALISER = " / sum(lower[w] for w in unseen)"
LEFT_OVER = "(1 - sum(lower[w] for w in followers))"
FLOAT_TEST = ("if not unseen:", f"if {LEFT_OVER} == 0:")

MUTANTS = [
    edit("weight-not-normalised", NORMALISER, ""),
    edit("normalised-over-seen", NORMALISER, " / sum(lower[w] for w in followers)"),
    edit("adds-to-seen-words", KEPT, f"{KEPT} + beta * lower[w]"),
    edit("adds-to-seen-words", KEPT, "c / total + beta * lower[w]"),
    edit("adds-to-seen-words", KEPT, "c / total + beta * lower[w]", NORMALISER, ""),
    edit("interpolates", KEPT, f"{KEPT} + beta * lower[w]", NORMALISER, ""),
    edit("no-discount", KEPT, "c / total"),
    edit("discount-freed-once", " * len(followers)", ""),
    edit("shared-equally", "beta * lower[w]", "freed / len(unseen)"),
    edit("unseen-context", "if total == 0:", "if False:"),
    edit("every-word-seen", "if not unseen:", "if False:"),
    edit("every-word-seen", "{w: c / total", f"{{w: {KEPT}"),
    edit("float-tested-for-zero", *FLOAT_TEST),
    edit("float-tested-for-zero", *FLOAT_TEST, NORMALISER, f" / {LEFT_OVER}"),
]


def with_arrays(followers: Counter[Word], lower: dict[Word, float], discount: float) -> object:
    counts, below = np.array([followers[w] for w in lower]), np.array(list(lower.values()))
    if counts.all():
        return [0, dict(zip(lower, counts / counts.sum(), strict=True))]
    own = np.maximum(counts - discount, 0) / max(counts.sum(), 1)
    weight = (1 - own.sum()) / below[counts == 0].sum()
    return [weight, dict(zip(lower, np.where(counts, own, weight * below), strict=True))]


ALTERNATIVES = [with_arrays]
