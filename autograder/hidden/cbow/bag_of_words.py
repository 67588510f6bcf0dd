from random import Random

import torch

from autograder.hidden.cbow._inputs import numbers, padded, sentences
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.cbow._tools import gradient
from lmlib.checks.tensors import FLOAT32, follows_device

WORDS = 7


def compare(answer: Answer, rng: Random, *batches: list[list[int]], extra: int = 0) -> None:
    classes = rng.choice((2, 5))
    votes, bias = numbers(rng, WORDS, classes), numbers(rng, classes)
    for rows in batches:
        expected = [
            [
                bias[c] + sum(row.count(w) * votes[w][c] for w in range(WORDS))
                for c in range(classes)
            ]
            for row in rows
        ]
        got = answer(padded(rows, extra), torch.tensor(votes), torch.tensor(bias))
        expect(got, expected, within=FLOAT32)


@part("sentences of one length", trials=4)
def unpadded(answer: Answer, rng: Random) -> None:
    compare(answer, rng, sentences(rng, WORDS, [9] * 3))


@part("padding and batch order change nothing", weight=2, trials=4)
def with_padding(answer: Answer, rng: Random) -> None:
    rows = [*sentences(rng, WORDS, [8, 0, rng.randint(1, 7)]), [0]]
    compare(answer, rng, rows, rows[::-1], rows[2:3], extra=rng.randrange(3))


@part("it can be trained, on any device", trials=1)
def trainable(answer: Answer, rng: Random) -> None:
    (row,) = sentences(rng, WORDS, [9])
    votes = torch.tensor(numbers(rng, WORDS, 3), requires_grad=True)
    arguments = padded([row], 2), votes, torch.tensor(numbers(rng, 3))
    expected = [[row.count(word)] * 3 for word in range(WORDS)]
    expect(gradient(answer(*arguments), votes), expected, within=FLOAT32)
    expect(follows_device(answer, *arguments), True)
