from random import Random

from autograder.hidden.spec import Answer, expect, part


def oracle(sentence: list[int], offsets: list[int], size: int) -> list[tuple[int, ...]]:
    columns, start = [], 0
    for offset in offsets:
        delayed = ([size] * offset + sentence)[: len(sentence)]
        columns.append([start + token for token in delayed])
        start += size + 1
    return list(zip(*columns, strict=True))


def compare(answer: Answer, rng: Random, length: int, offsets: list[int]) -> None:
    size = rng.randint(10, 60)
    sentence = [*rng.choices([0, *range(2, size)], k=length), 1]
    expect(answer(sentence, offsets, size), oracle(sentence, offsets, size))


@part("the previous word")
def previous(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.randint(3, 9), [1])


@part("several templates")
def several(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.randint(4, 9), [1, 2, 3][: rng.randint(2, 3)])


@part("offsets in any order, and longer than the sentence")
def any_offsets(answer: Answer, rng: Random) -> None:
    for length in (0, 2, 8):
        compare(answer, rng, length, rng.sample(range(1, 7), 3))
