from collections import Counter
from fractions import Fraction
from random import Random

from autograder.hidden.spec import Answer, expect, part


def oracle(n: Counter[int]) -> list[Fraction]:
    """Exactly, with Y cancelled into each formula."""
    below = n[1] + 2 * n[2]
    return [
        Fraction(n[1], below),
        2 - Fraction(3 * n[1] * n[3], below * n[2]),
        3 - Fraction(4 * n[1] * n[4], below * n[3]),
    ]


def draw(rng: Random) -> Counter[int]:
    """Counts of counts that fall by half or more each time, so every discount is positive."""
    sizes = [rng.randint(2000, 9000)]
    for _ in range(5):
        sizes.append(int(sizes[-1] * rng.uniform(0.3, 0.5)))
    return Counter(dict(enumerate(sizes, start=1)))


def compare(answer: Answer, n: Counter[int]) -> None:
    expect(answer(n), oracle(n))


def expect_refusal(answer: Answer, n: Counter[int]) -> None:
    try:
        answer(n)
    except ValueError as error:
        expect(bool(str(error)), True)
    else:
        raise AssertionError("expected a ValueError")


@part("the three discounts", weight=2)
def usual(answer: Answer, rng: Random) -> None:
    compare(answer, draw(rng))


@part("a count of counts that is 0", trials=3)
def missing(answer: Answer, rng: Random) -> None:
    for count in (1, 2, 3, 4):
        n = draw(rng)
        del n[count]
        (compare if count == 4 else expect_refusal)(answer, n)


@part("a discount that is not positive", trials=3)
def not_positive(answer: Answer, rng: Random) -> None:
    compare(answer, draw(rng))
    for count in (3, 4):
        n = draw(rng)
        n[count] *= 20
        expect_refusal(answer, n)
    # D3+ is 0, and powers of two keep it exactly so in floating point.
    unit = 2 ** rng.randint(1, 8)
    expect_refusal(answer, Counter({1: 8 * unit, 2: 4 * unit, 3: 2 * unit, 4: 3 * unit}))
