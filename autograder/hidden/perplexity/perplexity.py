import math
from random import Random

from autograder.hidden.spec import Answer, expect, part


def draw(rng: Random, lengths: list[int]) -> list[list[float]]:
    """Probabilities for sentences that differ in difficulty."""
    ceilings = [rng.choice([0.01, 0.1, 1.0]) for _ in lengths]
    return [
        [ceiling * rng.uniform(0.05, 1) for _ in range(length)]
        for ceiling, length in zip(ceilings, lengths, strict=True)
    ]


def compare(answer: Answer, text: list[list[float]]) -> None:
    chances = [p for sentence in text for p in sentence]
    expected = math.prod(p ** (-1 / len(chances)) if p else math.inf for p in chances)
    logs = [[math.log(p) if p else -math.inf for p in sentence] for sentence in text]
    expect(answer(logs), expected)


@part("a uniform model has perplexity V")
def uniform(answer: Answer, rng: Random) -> None:
    size = rng.randint(2, 50_000)
    expect(answer([[-math.log(size)] * rng.randint(2, 9) for _ in range(3)]), size)


@part("sentences of different lengths, in any order and grouping", weight=2)
def uneven(answer: Answer, rng: Random) -> None:
    text = draw(rng, rng.sample(range(1, 12), 4))
    for arrangement in (text, text[::-1], [text[0] + text[1], text[2] + text[3]]):
        compare(answer, arrangement)


@part("certain, impossible and very long text", trials=3)
def edges(answer: Answer, rng: Random) -> None:
    compare(answer, [*draw(rng, [3]), [1.0, 1.0]])
    compare(answer, [*draw(rng, [4]), [0.5, 0.0], *draw(rng, [2])])
    compare(answer, draw(rng, [1500]))
