from random import Random

import numpy as np

from autograder.hidden.spec import Answer, expect, part

Problem = tuple[list[list[float]], list[float]]


def oracle(rows: list[list[float]], weights: list[float]) -> tuple[float, list[float]]:
    """Each weight is multiplied by the slope of the mean log probability with respect to it."""
    table = np.array(rows)
    mixed = table @ weights
    slopes = table.T @ (1 / mixed) / len(table)
    return float(2 ** -np.log2(mixed).mean()), (slopes * weights).tolist()


def draw(rng: Random, words: int, zeros: bool = False) -> Problem:
    sizes = [rng.uniform(0.1, 1) for _ in range(rng.randint(2, 4))]
    rows = [[rng.uniform(0.001, 0.3) for _ in sizes] for _ in range(words)]
    if zeros:
        for row in rows[::2]:
            row[rng.randrange(len(row))] = 0.0
    return rows, [size / sum(sizes) for size in sizes]


@part("the mixture's perplexity")
def perplexity(answer: Answer, rng: Random) -> None:
    problem = draw(rng, rng.randint(5, 9))
    got, _ = answer(*problem)
    expect(got, oracle(*problem)[0])


@part("the new weights", weight=2)
def new_weights(answer: Answer, rng: Random) -> None:
    problem = draw(rng, rng.randint(5, 9))
    _, got = answer(*problem)
    expect(got, oracle(*problem)[1])


@part("a long text, with words that some models call impossible", trials=1)
def long(answer: Answer, rng: Random) -> None:
    problem = draw(rng, 600, zeros=True)
    expect(answer(*problem), oracle(*problem))
