import math
from random import Random

from autograder.hidden.spec import Answer, expect, part


def compare(answer: Answer, rng: Random, tied: bool) -> None:
    V, width, (d, H) = rng.randint(50, 300), rng.randint(1, 6), rng.sample(range(7, 20), 2)
    shapes = [(V + 1, d), (H, width, d), (H,), (V,), *([(d, H), (d,)] if tied else [(V, H)])]
    expect(answer(V, width, d, H, tied), sum(map(math.prod, shapes)))


@part("with an output matrix of its own")
def untied(answer: Answer, rng: Random) -> None:
    compare(answer, rng, tied=False)


@part("with tied output weights")
def tied(answer: Answer, rng: Random) -> None:
    compare(answer, rng, tied=True)
