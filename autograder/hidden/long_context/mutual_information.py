import math
from random import Random

from autograder.hidden.spec import Answer, expect, part


def entropy(*counts: int) -> float:
    return math.log(sum(counts)) - sum(n * math.log(n) for n in counts if n) / sum(counts)


def compare(answer: Answer, a: int, b: int, c: int, d: int) -> None:
    expected = entropy(a + b, c + d) + entropy(a + c, b + d) - entropy(a, b, c, d)
    expect(answer([[a, b], [c, d]]), expected, within=1e-6)


@part("tables with no empty cell")
def full(answer: Answer, rng: Random) -> None:
    compare(answer, *rng.sample(range(1, 60), 4))
    b, c = rng.sample(range(100, 900), 2)
    compare(answer, rng.randint(20, 90), b, c, rng.randint(9000, 20000))


@part("empty cells, rows and columns")
def empty(answer: Answer, rng: Random) -> None:
    for zeros in ({0}, {1}, {2}, {3}, {0, 3}, {0, 1}, {1, 3}):
        compare(answer, *(0 if cell in zeros else rng.randint(1, 30) for cell in range(4)))
