from collections import Counter

from autograder.answers.spec import edit, rewrite
from lmlib.words import Context, Word

MUTANTS = [
    edit("unseen-context", "h in counts and ", ""),
    rewrite(
        "unseen-context",
        """
        for dropped in range(len(context) + 1):
            h = context[dropped:]
            if share := counts.get(h, Counter())[word] / totals.get(h, 0):
                return alpha**dropped * share
        return 0.0
        """,
    ),
    edit(
        "gives-up-on-unseen-context",
        *("    for dropped", "    if context not in counts:\n        return 0.0\n    for dropped"),
    ),
    edit(
        "unseen-context-is-free",
        *("alpha**dropped", "alpha ** sum(context[k:] in counts for k in range(dropped))"),
    ),
    edit("penalty-once", "alpha**dropped", "(alpha if dropped else 1)"),
    edit("fixed-alpha", "alpha**", "0.4**"),
    edit("drops-newest-token", "context[dropped:]", "context[: len(context) - dropped]"),
    edit("no-unigrams", "len(context) + 1", "len(context)"),
    rewrite(
        "adds-every-order",
        """
        endings = [context[k:] for k in range(len(context) + 1)]
        known = [(k, h) for k, h in enumerate(endings) if h in counts]
        return sum(alpha**k * counts[h][word] / totals[h] for k, h in known)
        """,
    ),
    edit("sums-a-row", "totals[h]", "sum(counts[h].values())"),
    edit("sums-a-row", "totals[h]", "counts[h].total()"),
    edit("scans-the-table", "h in counts", "h in list(counts)"),
]


def by_recursion(
    word: Word,
    context: Context,
    counts: dict[Context, Counter[Word]],
    totals: dict[Context, int],
    alpha: float,
) -> float:
    row = counts.get(context)
    if row and word in row.keys():  # noqa: SIM118 (a look-up in a view must not count as a scan)
        return row[word] / totals[context]
    return alpha * by_recursion(word, context[1:], counts, totals, alpha) if context else 0


ALTERNATIVES = [by_recursion]
