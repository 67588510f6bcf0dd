from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from autograder.answers.spec import edit

WEIGHTS = "weights -= rate * (weight_gradient + decay * weights)"
BIAS = "bias -= rate * bias_gradient"

MUTANTS = [
    edit("learns-in-validation", "if train:", "if True:"),
    edit("learns-in-validation", f"    {BIAS}", BIAS),
    edit(
        "learns-in-validation",
        *("if train:", "if True:"),
        *("(weight_gradient", "(train * weight_gradient"),
        *("* bias_gradient", "* train * bias_gradient"),
    ),
    edit("not-in-place", "weights -=", "weights = weights -", "bias -=", "bias = bias -"),
    edit("not-in-place", "weights -=", "weights = weights -"),
    edit("uphill", "weights -=", "weights +=", "bias -=", "bias +="),
    edit("no-decay", " + decay * weights", ""),
    edit("bias-decays", "* bias_gradient", "* (bias_gradient + decay * bias)"),
    edit("decay-without-rate", WEIGHTS, "weights -= rate * weight_gradient + decay * weights"),
    edit("decay-doubled", "decay * weights", "2 * decay * weights"),
    edit(
        "decay-after-step",
        WEIGHTS,
        "weights -= rate * weight_gradient; weights *= 1 - rate * decay",
    ),
    edit("bias-not-updated", BIAS, "pass"),
    edit("wrong-loss", "return loss", "return measure(weights, bias, batch)[0]"),
    edit("wrong-loss", "if train:", "loss += decay / 2 * float((weights**2).sum())\n    if train:"),
    edit("wrong-loss", "return loss", "    return loss"),
]


def shrinking_first(
    weights: Tensor,
    bias: Tensor,
    batch: Any,
    measure: Callable[..., tuple[float, Tensor, Tensor]],
    rate: float,
    decay: float,
    train: bool,
) -> Tensor:
    loss, *gradients = measure(weights, bias, batch)
    size = rate if train else 0.0
    weights.mul_(1 - size * decay)
    for parameter, gradient in zip((weights, bias), gradients, strict=True):
        parameter.add_(gradient, alpha=-size)
    return torch.tensor(loss)


ALTERNATIVES = [shrinking_first]
