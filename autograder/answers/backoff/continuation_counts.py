from collections import Counter, defaultdict
from copy import deepcopy

from autograder.answers.spec import edit, rewrite
from lmlib.words import BOS, Context, Word

Counts = dict[Context, Counter[Word]]
STARTS = "h[:1] == (BOS,)"
SKIP_START = ("in followers:", "in followers if context[0] != BOS else ():")

MUTANTS = [
    edit("raw-counts", "+= 1", "+= followers[word]"),
    edit("raw-unigrams", "+= 1", "+= (1 if context[1:] else followers[word])"),
    edit("sentence-start-lost", "Counter(row) if", "dict.fromkeys(row, 0) if"),
    edit("sentence-start-lost", "Counter(row) if", "{} if"),
    edit(
        "sentence-start-lost",
        "return result",
        "return {h: r for h, r in result.items() if BOS not in h}",
    ),
    edit("only-bare-start-kept", STARTS, "h == (BOS,)"),
    edit("start-is-no-neighbour", "+= 1", "+= (context[0] != BOS)"),
    edit("start-is-no-neighbour", *SKIP_START),
    edit(
        "start-is-no-neighbour",
        *SKIP_START,
        "return result",
        "return {h: r for h, r in result.items() if r}",
    ),
    edit("drops-newest-token", "context[1:]", "context[:-1]"),
    edit("empty-context", STARTS, "h[0] == BOS"),
    rewrite(
        "counts-followers",
        """
        return {
            h: {w: c if h[:1] == (BOS,) else len(longer.get((*h, w), ())) for w, c in row.items()}
            for h, row in counts.items()
        }
        """,
    ),
    rewrite(
        "searches-for-each-ngram",
        """
        def before(h, w):
            return sum(g[1:] == h and w in row for g, row in longer.items())
        return {h: {w: before(h, w) or c for w, c in row.items()} for h, row in counts.items()}
        """,
    ),
    rewrite(
        "searches-for-each-ngram",
        """
        endings = [(*g[1:], w) for g, row in longer.items() for w in row]
        return {
            h: {w: endings.count((*h, w)) or c for w, c in row.items()} for h, row in counts.items()
        }
        """,
    ),
    rewrite(
        "changes-argument",
        """
        found = Counter((g[1:], w) for g, row in longer.items() for w in row)
        for (h, w), c in found.items():
            counts[h][w] = c
        return counts
        """,
    ),
]


def with_sets_of_neighbours(counts: Counts, longer: Counts) -> Counts:
    before = defaultdict(set)
    for (first, *rest), row in sorted(longer.items()):
        for word in row:
            before[tuple(rest), word].add(first)
    result = deepcopy(counts)
    for (context, word), neighbours in before.items():
        result[context][word] = len(neighbours)
    return result


def with_counters(counts: Counts, longer: Counts) -> Counts:
    result: Counts = defaultdict(Counter)
    for context, row in longer.items():
        result[context[1:]].update(row.keys())
    result.update({h: row for h, row in counts.items() if BOS in h})
    return result


ALTERNATIVES = [with_sets_of_neighbours, with_counters]
