from collections import Counter
from random import Random

from autograder.hidden.backoff._tables import Counts, draw_text, ngrams_of, table_of
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.backoff.continuation_counts import scales_to_brown
from lmlib.words import BOS, Context


def oracle(text: list[Context], n: int) -> Counts:
    """Straight from the text: the distinct longer n-grams, and every n-gram at a sentence start."""
    votes = [ngram[1:] for ngram in set(ngrams_of(text, n + 1))]
    votes += [ngram for ngram in ngrams_of(text, n) if ngram[0] == BOS]
    result: Counts = {}
    for ngram in votes:
        result.setdefault(ngram[:-1], Counter()).update(ngram[-1:])
    return result


def both(answer: Answer, rng: Random, n: int) -> tuple[Counts, Counts]:
    text = draw_text(rng)
    return answer(table_of(text, n), table_of(text, n + 1)), oracle(text, n)


@part("unigrams", trials=5)
def unigrams(answer: Answer, rng: Random) -> None:
    expect(*both(answer, rng, 1))


@part("longer n-grams inside a sentence", trials=2)
def inside(answer: Answer, rng: Random) -> None:
    for n in (2, 3, 4):
        got, expected = both(answer, rng, n)
        inner = [h for h in expected if h[0] != BOS]
        expect({h: got[h] for h in inner}, {h: expected[h] for h in inner})


@part("whole tables, with the n-grams that start a sentence", trials=2)
def starts(answer: Answer, rng: Random) -> None:
    for n in (2, 3, 4):
        expect(*both(answer, rng, n))


@part("right with no search for each n-gram", trials=1)
def one_pass(answer: Answer, rng: Random) -> None:
    expect(*both(answer, rng, 1))
    expect(scales_to_brown(answer), True)
