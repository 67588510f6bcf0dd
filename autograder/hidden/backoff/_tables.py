"""Random texts, their count tables, and contexts to ask about."""

from collections import Counter
from random import Random

from autograder.hidden.inputs import random_text, random_words
from lmlib.words import BOS, EOS, Context, Word

Counts = dict[Context, Counter[Word]]
Discounts = list[tuple[float, float, float]]


def draw_text(rng: Random, sentences: int = 12) -> list[Context]:
    """Sentences with their markers, over so few words that many n-grams repeat."""
    text = random_text(rng, random_words(rng, rng.randint(3, 5)), sentences)
    return [(BOS, *sentence, EOS) for sentence in text]


def ngrams_of(text: list[Context], n: int) -> list[Context]:
    windows = (tokens[i : i + n] for tokens in text for i in range(len(tokens) - n + 1))
    return [ngram for ngram in windows if ngram != (BOS,)]


def table_of(text: list[Context], *lengths: int) -> Counts:
    table: Counts = {}
    for n in lengths:
        for ngram in ngrams_of(text, n):
            table.setdefault(ngram[:-1], Counter())[ngram[-1]] += 1
    return table


def draw_discounts(rng: Random, order: int) -> Discounts:
    return [
        (rng.uniform(0.1, 0.9), rng.uniform(1.0, 1.9), rng.uniform(2.0, 2.9)) for _ in range(order)
    ]


def seen_context(rng: Random, counts: Counts, length: int) -> Context:
    return rng.choice([h for h in counts if len(h) == length])


def unseen_context(rng: Random, counts: Counts, length: int) -> Context:
    """A seen context with one token replaced, so that only its shorter endings are known."""
    tokens = list(seen_context(rng, counts, length))
    tokens[rng.randrange(length)] = "stranger"
    return tuple(tokens)
