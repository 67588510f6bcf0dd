from random import Random

from autograder.hidden.backoff._tables import (
    Counts,
    draw_text,
    seen_context,
    table_of,
    unseen_context,
)
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.backoff._work import tables_scanned
from lmlib.words import UNK, Context, Word


def oracle(word: Word, context: Context, counts: Counts, alpha: float) -> float:
    if word in counts.get(context, ()):
        return counts[context][word] / counts[context].total()
    return alpha * oracle(word, context[1:], counts, alpha) if context else 0.0


def draw(rng: Random) -> tuple[Counts, dict[Context, int], float]:
    counts = table_of(draw_text(rng), 1, 2, 3, 4)
    return counts, {h: row.total() for h, row in counts.items()}, rng.uniform(0.1, 0.9)


@part("contexts that were seen", weight=2, trials=4)
def seen(answer: Answer, rng: Random) -> None:
    counts, totals, alpha = draw(rng)
    for context in [seen_context(rng, counts, length) for length in (0, 1, 2, 3, 3)]:
        for word in counts[()]:
            expect(
                answer(word, context, counts, totals, alpha), oracle(word, context, counts, alpha)
            )


@part("contexts and words that were never seen", trials=4)
def unseen(answer: Answer, rng: Random) -> None:
    counts, totals, alpha = draw(rng)
    for context in [unseen_context(rng, counts, length) for length in (1, 2, 3)]:
        for word in [*counts[()], UNK]:
            expect(
                answer(word, context, counts, totals, alpha), oracle(word, context, counts, alpha)
            )


@part("right by look-ups alone, with no pass over a table or a row", trials=2)
def look_ups(answer: Answer, rng: Random) -> None:
    counts, totals, alpha = draw(rng)
    context = seen_context(rng, counts, 2)
    for word in counts[()]:
        expect(answer(word, context, counts, totals, alpha), oracle(word, context, counts, alpha))
        expect(tables_scanned(answer, word, context, counts, totals, alpha), [])
