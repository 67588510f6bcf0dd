from random import Random

import torch
from torch import Tensor

from autograder.hidden.lstm._draws import sizes, uniform
from autograder.hidden.spec import Answer, expect, part
from lmlib.checks.tensors import FLOAT32, follows_device


def draw(rng: Random, batch: int, size: int, units: int) -> list[Tensor]:
    shapes = [(batch, size), (batch, units), (batch, units), (4 * units, size), (4 * units, units)]
    return [uniform(rng, *shape) for shape in [*shapes, (4 * units,)]]


def oracle(x: Tensor, h: Tensor, c: Tensor, *weights: Tensor) -> tuple[Tensor, Tensor]:
    return torch.lstm_cell(x, (h, c), *weights)


@part("one unit, with no bias", trials=3)
def one_unit(answer: Answer, rng: Random) -> None:
    arguments = [*draw(rng, 1, 1, 1)[:-1], torch.zeros(4)]
    expect(answer(*arguments), oracle(*arguments), within=FLOAT32)


@part("the new c, with a bias and every axis a different size", trials=3)
def cell(answer: Answer, rng: Random) -> None:
    arguments = draw(rng, *sizes(rng, 3))
    expect(answer(*arguments)[1], oracle(*arguments)[1], within=FLOAT32)


@part("the new h, with a bias and every axis a different size", trials=3)
def hidden(answer: Answer, rng: Random) -> None:
    arguments = draw(rng, *sizes(rng, 3))
    expect(answer(*arguments)[0], oracle(*arguments)[0], within=FLOAT32)


@part("passes the gradient back, and follows the device", trials=1)
def laws(answer: Answer, rng: Random) -> None:
    arguments = draw(rng, *sizes(rng, 3))
    expect(follows_device(answer, *arguments), True)
    c = arguments[2].requires_grad_()
    got, expected = (torch.autograd.grad(f(*arguments)[1].sum(), c) for f in (answer, oracle))
    expect(got, expected, within=FLOAT32)
