from collections.abc import Callable

import torch
from torch import Tensor

from autograder.answers.spec import edit

GRAD = "(gradient,) = torch.autograd.grad(loss(leaf).sum(), leaf)"
MUTANTS = [
    edit("by-position", ".flip(0)", ""),
    edit("not-the-length", "gradient.norm(dim=-1)", "gradient.square().sum(dim=-1)"),
    edit("not-the-length", "gradient.norm(dim=-1)", "gradient.abs().sum(dim=-1)"),
    edit("not-the-length", "gradient.norm(dim=-1)", "gradient.abs().mean(dim=-1)"),
    edit("averaged-first", "norm(dim=-1).mean(dim=0)", "mean(dim=0).norm(dim=-1)"),
    edit("wrong-scale", "loss(leaf).sum()", "loss(leaf).mean()"),
    edit("wrong-scale", "mean(dim=0)", "sum(dim=0)"),
    edit("wrong-axis", "norm(dim=-1)", "norm(dim=1)"),
    edit("wrong-axis", "mean(dim=0)", "mean(dim=1)"),
    edit(
        "not-a-leaf",
        "vectors.detach()",
        "vectors.clone()",
        GRAD,
        "loss(leaf).sum().backward(inputs=[leaf]); gradient = leaf.grad if leaf.is_leaf else None",
    ),
    edit("leaves-traces", GRAD, "loss(leaf).sum().backward(); gradient = leaf.grad"),
    edit("leaves-traces", "vectors.detach()", "vectors"),
    edit("wrong-device", "loss(leaf).sum()", "(loss(leaf) * torch.ones(len(leaf))).sum()"),
]


def row_by_row(loss: Callable[[Tensor], Tensor], vectors: Tensor) -> object:
    copy = vectors.detach().clone().requires_grad_(True)
    losses, (batch, time, _) = loss(copy), vectors.shape
    totals = [0.0] * time
    for row in range(batch):
        gradient = torch.autograd.grad(losses[row], copy, retain_graph=True)[0][row]
        for distance in range(time):
            totals[distance] += float(gradient[-1 - distance].square().sum()) ** 0.5 / batch
    return totals


ALTERNATIVES = [row_by_row]
