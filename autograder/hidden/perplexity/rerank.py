import math
from random import Random

from autograder.hidden.inputs import random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import Word


def compare(answer: Answer, rng: Random, lengths: list[int], losses: list[float]) -> None:
    """Works backwards: each candidate's loss is chosen first, and its total made from that."""
    candidates = [
        [f"{word}{number}" for word in random_words(rng, length)]
        for number, length in enumerate(lengths)
    ]
    loss_of = dict(zip(map(tuple, candidates), losses, strict=True))
    if len(set(losses)) < len(losses):
        candidates.append(list(candidates[0]))
    rng.shuffle(candidates)

    def log_probability(sentence: list[Word]) -> float:
        return -sum(loss_of[tuple(sentence)] for _ in range(len(sentence) + 1))

    ranked = list(map(tuple, answer(candidates, log_probability)))
    expect(sorted(ranked), sorted(map(tuple, candidates)))
    found = [loss_of[sentence] for sentence in ranked]
    expect(found, sorted(found))


def close_losses(rng: Random, count: int) -> list[float]:
    """Close enough that miscounting the predictions by one changes their order."""
    return [step / 8 for step in rng.sample(range(32, 42), count)]


@part("candidates of one length")
def same_length(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [rng.randint(2, 7)] * 5, close_losses(rng, 5))


@part("candidates of different lengths", weight=2)
def different_lengths(answer: Answer, rng: Random) -> None:
    compare(answer, rng, rng.sample(range(1, 9), 6), close_losses(rng, 6))


@part("ties, repeats and impossible candidates")
def edges(answer: Answer, rng: Random) -> None:
    compare(answer, rng, [rng.randint(2, 5)] * 6, [*close_losses(rng, 2), math.inf] * 2)
