from itertools import combinations
from random import Random
from statistics import harmonic_mean

from autograder.hidden.inputs import random_words
from autograder.hidden.spec import Answer, expect, part

Tags = list[list[str]]


def spans(tags: list[str]) -> list[tuple[int, int, str]]:
    """Tests every stretch against the definition, where the solution reads from left to right."""
    edged = ["O", *tags, "O"]
    return [
        (start, stop, kind)
        for start, stop in combinations(range(1, len(edged)), 2)
        if (kind := edged[start][2:])
        and (edged[start][0] == "B" or edged[start - 1][2:] != kind)
        and edged[stop] != f"I-{kind}"
        and all(tag == f"I-{kind}" for tag in edged[start + 1 : stop])
    ]


def oracle(predicted: Tags, true: Tags) -> float:
    ours, theirs = list(map(spans, predicted)), list(map(spans, true))
    right = sum(span in row for found, row in zip(ours, theirs, strict=True) for span in found)
    shares = [right / max(1, sum(map(len, side))) for side in (ours, theirs)]
    return 100 * harmonic_mean(shares)


def draw(rng: Random, kinds: list[str], lengths: list[int], tidy: bool) -> tuple[Tags, Tags]:
    """Two taggings that mostly agree. In tidy ones every span starts with B-."""
    choices = ["O", "O", *(f"{letter}-{kind}" for letter in "BII" for kind in kinds)]
    true = [rng.choices(choices, k=n) for n in lengths]
    predicted = [[rng.choice(choices) if rng.random() < 0.3 else t for t in row] for row in true]
    if tidy:
        for row in predicted + true:
            for start, _, kind in spans(row):
                row[start - 1] = f"B-{kind}"
    return predicted, true


def compare(answer: Answer, predicted: Tags, true: Tags) -> None:
    expect(answer(predicted, true), oracle(predicted, true))


def short_sentences(rng: Random) -> list[int]:
    return rng.choices(range(1, 7), k=rng.randint(6, 9))


@part("one sentence, in which every span starts with B-")
def single(answer: Answer, rng: Random) -> None:
    compare(answer, *draw(rng, random_words(rng, 2), [rng.randint(12, 16)], tidy=True))


@part("several sentences")
def several(answer: Answer, rng: Random) -> None:
    compare(answer, *draw(rng, random_words(rng, 2), short_sentences(rng), tidy=True))


@part("spans that start with I-", trials=20)
def stray(answer: Answer, rng: Random) -> None:
    compare(answer, *draw(rng, random_words(rng, 2), short_sentences(rng), tidy=False))


@part("kinds with hyphens, no right spans, and no spans", trials=5)
def edges(answer: Answer, rng: Random) -> None:
    a, b, c = random_words(rng, 3)
    predicted, true = draw(rng, [f"{a}-{b}", f"{a}-{c}", f"{c}-{b}"], [12, 9, 14], tidy=True)
    compare(answer, predicted, true)
    # The same stretch of words, under kinds that differ in one letter.
    first, second = ([[f"B-{kind}", f"I-{kind}", f"B-{c}"]] for kind in (f"N{a}", f"V{a}"))
    compare(answer, first, second)
    outside = [["O"] * len(row) for row in true]
    all_wrong = [[f"B-{c}"] * len(row) for row in true]
    for pair in ((outside, true), (predicted, outside), (all_wrong, true), (outside, outside)):
        compare(answer, *pair)
