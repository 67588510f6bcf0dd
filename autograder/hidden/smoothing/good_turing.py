from fractions import Fraction
from random import Random

from autograder.hidden.spec import Answer, expect, part


def oracle(sizes: dict[int, int], unseen: int, limit: int) -> dict[int, Fraction]:
    """Hand each group's tokens down to the group below, then share them within the group."""
    tokens = {c: c * size for c, size in sizes.items()}
    mass = {0: 1, **tokens}
    for c, amount in tokens.items():
        if c - 1 in mass and c - 1 <= limit:
            mass[c - 1] = amount
    factor = Fraction(sum(tokens.values()), sum(mass.values()))
    return {c: factor * mass[c] / size for c, size in {0: unseen, **sizes}.items()}


def compare(answer: Answer, rng: Random, values: list[int], limit: int) -> None:
    sizes = {c: rng.randint(1, 9) + 200 // c**2 for c in rng.sample(values, len(values))}
    unseen = rng.randint(1, 5000)
    expected = oracle(sizes, unseen, limit)
    expect(answer(sizes, unseen, limit), expected)


@part("counts with no gaps")
def plain(answer: Answer, rng: Random) -> None:
    compare(answer, rng, list(range(1, rng.randint(4, 8))), 10)


@part("counts above the limit")
def above_limit(answer: Answer, rng: Random) -> None:
    compare(answer, rng, list(range(1, 10)), rng.randint(1, 6))


@part("gaps in the counts")
def gaps(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [1, *rng.sample(range(2, 10), 4), rng.randint(20, 90)], 10)


@part("every count is one")
def all_ones(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [1], rng.randint(1, 6))


@part("no count is one")
def no_ones(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.sample(range(2, 7), rng.randint(1, 4)), 10)
