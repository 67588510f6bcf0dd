import math
from random import Random
from statistics import fmean

import torch
from torch import Tensor

from autograder.hidden.lstm._draws import uniform
from autograder.hidden.spec import Answer, expect, part

QUERIES = 40
# In radians. No rounding can change the winner of a query that is this far from a tie.
MARGIN = 0.02
SHORTEST_CENTROID = 0.05


def centroids(examples: Tensor, senses: Tensor) -> dict[int, list[float]]:
    groups: dict[int, list[list[float]]] = {}
    for example, sense in zip(examples.tolist(), senses.tolist(), strict=True):
        groups.setdefault(sense, []).append(example)
    return {sense: list(map(fmean, zip(*rows, strict=True))) for sense, rows in groups.items()}


def angle(first: list[float], second: list[float]) -> float:
    """From the chord between the two directions, so with no dot product."""
    ends = [[x / math.hypot(*vector) for x in vector] for vector in (first, second)]
    return 2 * math.asin(min(1, math.dist(*ends) / 2))


def draw(rng: Random, counts: list[int]) -> tuple[Tensor, Tensor, Tensor, list[int]]:
    """Examples of very different lengths, sorted by sense; clear-cut queries; and their senses."""
    senses = torch.tensor([sense for sense, count in enumerate(counts) for _ in range(count)])
    size = rng.choice([size for size in range(3, 8) if size not in (len(counts), len(senses))])
    while True:
        examples = uniform(rng, len(senses), size) * 8 ** uniform(rng, len(senses), 1)
        means = centroids(examples, senses)
        if min(math.hypot(*mean) for mean in means.values()) < SHORTEST_CENTROID:
            continue
        queries, winners = [], []
        for query in uniform(rng, QUERIES, size).tolist():
            best, second, *_ = sorted((angle(query, mean), sense) for sense, mean in means.items())
            if second[0] - best[0] > MARGIN:
                queries.append(query)
                winners.append(best[1])
        if len(queries) > QUERIES / 2 and len(set(winners)) > 1:
            return examples, senses, torch.tensor(queries), winners


def uneven(rng: Random) -> list[int]:
    return rng.sample(range(1, 7), rng.randint(3, 5))


@part("one example of each sense", trials=3)
def single(answer: Answer, rng: Random) -> None:
    *arguments, winners = draw(rng, [1] * rng.randint(2, 5))
    expect(answer(*arguments), winners)


@part("senses with different numbers of examples", trials=4)
def several(answer: Answer, rng: Random) -> None:
    *arguments, winners = draw(rng, uneven(rng))
    expect(answer(*arguments), winners)


@part("examples in any order, and queries together and alone", trials=4)
def laws(answer: Answer, rng: Random) -> None:
    examples, senses, queries, winners = draw(rng, uneven(rng))
    shuffled = rng.sample(range(len(senses)), len(senses))
    # Backwards too, since a shuffle may still meet the senses in their order.
    for order in (shuffled, list(reversed(range(len(senses))))):
        expect(answer(examples[order], senses[order], queries), winners)
    expect(answer(examples, senses, queries[:1]), winners[:1])
