from random import Random

import torch
from torch import Tensor

from autograder.hidden.bidirectional._batches import axes, expect_same_slopes, uneven_lengths
from autograder.hidden.lstm._draws import uniform
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import FLOAT32, follows_device


def draw(rng: Random) -> tuple[Tensor, Tensor]:
    batch, time = axes(rng, 2)
    units = rng.choice([n for n in range(2, 7) if not {n, 2 * n} & {batch, time}])
    return uniform(rng, batch, time, 2 * units), uneven_lengths(rng, batch, time)


def oracle(states: Tensor, lengths: Tensor) -> Tensor:
    """Chooses unit by unit between each sentence's two ends."""
    is_forward = 2 * torch.arange(states.shape[2]) < states.shape[2]
    sentences = [row[:n] for row, n in zip(states, lengths.tolist(), strict=True)]
    return torch.stack([words[-1].where(is_forward, words[0]) for words in sentences])


@part("rows with no padding", trials=2)
def full(answer: Answer, rng: Random) -> None:
    states, lengths = draw(rng)
    lengths.fill_(states.shape[1])
    expect(answer(states, lengths), oracle(states, lengths), within=FLOAT32)


@part("rows of uneven lengths, in a batch and alone", trials=2, weight=2)
def uneven(answer: Answer, rng: Random) -> None:
    states, lengths = draw(rng)
    expected = oracle(states, lengths)
    expect(answer(states, lengths), expected, within=FLOAT32)
    row = rng.randrange(len(states))
    expect(answer(states[row, None], lengths[row, None]), expected[row, None], within=FLOAT32)


@part("passes the gradient back, and follows the device", trials=1)
def laws(answer: Answer, rng: Random) -> None:
    states, lengths = draw(rng)
    expect_same_slopes(rng, lambda x: answer(x, lengths), lambda x: oracle(x, lengths), states)
    expect(follows_device(answer, states, lengths), True)
