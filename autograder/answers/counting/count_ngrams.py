from collections import Counter, defaultdict
from collections.abc import Iterable

from autograder.answers.spec import edit, rewrite
from lmlib.words import Context, Word

MUTANTS = [
    edit("counts-types", "+= 1", "= 1"),
    edit("forgets-earlier-words", "if context not in counts:", "if True:"),
    edit("one-shared-counter", "= Counter()", "= shared", "= {}", "= {}; shared = Counter()"),
    edit("counts-letters", "counts[context][word] += 1", "counts[context].update(word)"),
    edit("cuts-the-context", "in pairs:", "in ((h[-1:], w) for h, w in pairs):"),
    rewrite("flat-counts", "return Counter(pairs)"),
    rewrite("flat-counts", "return Counter((*context, word) for context, word in pairs)"),
    rewrite(
        "reads-twice",
        """
        counts = {context: Counter() for context, word in pairs}
        for context, word in pairs:
            counts[context][word] += 1
        return counts
        """,
    ),
]


def by_grouping_totals(pairs: Iterable[tuple[Context, Word]]) -> dict[Context, dict[Word, int]]:
    table: dict[Context, dict[Word, int]] = defaultdict(dict)
    for (context, word), count in Counter(pairs).items():
        table[context][word] = count
    return table


ALTERNATIVES = [by_grouping_totals]
