from random import Random

from autograder.hidden.backoff._tables import (
    draw_discounts,
    draw_text,
    seen_context,
    table_of,
    unseen_context,
)
from autograder.hidden.backoff.summarise_contexts import oracle as summaries_of
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.backoff._work import tables_scanned
from lmlib.words import BOS, UNK, Context, Word


class Model:
    """Random tables. The formula is the same whatever kind of count they hold."""

    def __init__(self, rng: Random, order: int, sentences: int = 12) -> None:
        self.counts = table_of(draw_text(rng, sentences), *range(1, order + 1))
        self.discounts = draw_discounts(rng, order)
        self.vocabulary = [*self.counts[()], UNK]
        summaries = summaries_of(self.counts, self.discounts)
        self.arguments = (self.counts, summaries, self.discounts, len(self.vocabulary))

    def oracle(self, context: Context) -> dict[Word, float]:
        """From the top down, each order hands out part of what is left; all share the rest."""
        result, left = dict.fromkeys(self.vocabulary, 0.0), 1.0
        for h in (context[start:] for start in range(len(context) + 1)):
            once, twice, more = self.discounts[len(h)]
            for word, c in self.counts.get(h, {}).items():
                result[word] += (
                    left * (c - {1: once, 2: twice}.get(c, more)) / self.counts[h].total()
                )
            left = 1 - sum(result.values())
        return {word: p + left / len(result) for word, p in result.items()}

    def compare(self, answer: Answer, context: Context) -> None:
        got = {word: answer(word, context, *self.arguments) for word in self.vocabulary}
        expect(got, self.oracle(context))


@part("contexts that were seen", weight=2, trials=3)
def seen(answer: Answer, rng: Random) -> None:
    for order in (2, 3, 4):
        model = Model(rng, order)
        model.compare(answer, seen_context(rng, model.counts, order - 1))


@part("the start of a sentence, and a very small text", trials=3)
def start(answer: Answer, rng: Random) -> None:
    for model in Model(rng, 5), Model(rng, 4, sentences=1):
        for context in (), (BOS,), (BOS, rng.choice(list(model.counts[BOS,]))):
            model.compare(answer, context)


@part("contexts that were never seen", trials=3)
def unseen(answer: Answer, rng: Random) -> None:
    model = Model(rng, 4)
    for _ in range(3):
        model.compare(answer, unseen_context(rng, model.counts, 3))


@part("right by look-ups alone, with no pass over a table or a row", trials=2)
def look_ups(answer: Answer, rng: Random) -> None:
    model = Model(rng, 3)
    context = seen_context(rng, model.counts, 2)
    model.compare(answer, context)
    for word in model.vocabulary:
        expect(tables_scanned(answer, word, context, *model.arguments), [])
