from collections import Counter

from autograder.answers.spec import edit
from lmlib.words import Context, Word

ENDING = "context[len(context) - length :]"
LENGTHS = "range(len(context) + 1)"
STEP = "kept / total + gamma * p"

MUTANTS = [
    edit("sentence-start", "discounts[length]", "discounts[length - len(context) - 1]"),
    edit(
        "sentence-start",
        *(LENGTHS, "range(len(discounts))"),
        *(ENDING, "context[-length:] if length else ()"),
    ),
    edit(
        "sentence-start",
        *(LENGTHS, "range(len(discounts))"),
        *(ENDING, "context[-length:] if length else ()"),
        *("discounts[length]", "discounts[len(h)]"),
    ),
    edit("unseen-context", "if h in summaries:", "if True:"),
    edit(
        "unseen-context",
        *("if h in summaries:", "if True:"),
        *("summaries[h]", "summaries.get(h, (0, 1))"),
        *("counts[h]", "counts.get(h, Counter())"),
    ),
    edit("unseen-context", "    return p", "    return p if context in summaries else 1 / V"),
    edit("backs-off", STEP, "kept / total if count else gamma * p"),
    edit("unseen-word-discounted", " if count else 0", ""),
    edit("no-uniform", "1 / V", "0.0"),
    edit("one-discount", "min(count, 3) - 1", "0"),
    edit("wrong-order", "discounts[length]", "discounts[len(context)]"),
    edit("wrong-order", "discounts[length]", "discounts[-1]"),
    edit("drops-newest-token", ENDING, "context[:length]"),
    edit("orders-reversed", LENGTHS, f"reversed({LENGTHS})"),
    edit(
        "mixes-logs",
        *(STEP, "math.exp((math.log(kept / total) if kept else 0) + math.log(gamma * p))"),
    ),
    edit("sums-a-row", "kept / total", "kept / sum(counts[h].values())"),
    edit("sums-a-row", "kept / total", "kept / (total if h else sum(counts[()].values()))"),
    edit("sums-a-row", "counts[h][word]", "Counter(counts[h])[word]"),
    edit("sums-a-row", "counts[h][word]", "counts[h].copy()[word]"),
    edit("scans-the-table", "h in summaries", "h in list(summaries)"),
    edit(
        "scans-the-table",
        *("kept / total", "kept / sum(c for g in counts for c in counts[g].values() if g == h)"),
    ),
]


def by_recursion(
    word: Word,
    context: Context,
    counts: dict[Context, Counter[Word]],
    summaries: dict[Context, tuple[int, float]],
    discounts: list[tuple[float, float, float]],
    V: int,
) -> float:
    lower = by_recursion(word, context[1:], counts, summaries, discounts, V) if context else 1 / V
    if not counts.get(context):
        return lower
    count = counts[context].get(word, 0)
    discount = (0, *discounts[len(context)])[min(count, 3)]
    return max(count - discount, 0) / summaries[context][0] + summaries[context][1] * lower


ALTERNATIVES = [by_recursion]
