from random import Random

from autograder.hidden.backoff._tables import Counts, Discounts, draw_discounts, draw_text, table_of
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.backoff.summarise_contexts import scales_to_brown
from lmlib.words import Context


def oracle(counts: Counts, discounts: Discounts) -> dict[Context, tuple[int, float]]:
    """The weight is whatever the discounted counts leave of 1."""
    result = {}
    for h, row in counts.items():
        once, twice, more = discounts[len(h)]
        kept = sum(c - {1: once, 2: twice}.get(c, more) for c in row.values())
        result[h] = (row.total(), 1 - kept / row.total())
    return result


def compare(answer: Answer, rng: Random, discounts: Discounts) -> None:
    counts = table_of(draw_text(rng), *range(1, len(discounts) + 1))
    expect(answer(counts, discounts), oracle(counts, discounts))


@part("one discount for every count and order", trials=4)
def fixed(answer: Answer, rng: Random) -> None:
    discount = rng.uniform(0.1, 0.9)
    compare(answer, rng, [(discount, discount, discount)] * 3)


@part("three discounts for each order", weight=2, trials=4)
def modified(answer: Answer, rng: Random) -> None:
    compare(answer, rng, draw_discounts(rng, rng.randint(3, 5)))


@part("right with no search for each context", trials=1)
def one_pass(answer: Answer, rng: Random) -> None:
    discount = rng.uniform(0.1, 0.9)
    compare(answer, rng, [(discount, discount, discount)] * 2)
    expect(scales_to_brown(answer), True)
