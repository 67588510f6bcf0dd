import torch
from torch import Tensor

from autograder.answers.spec import edit

ADD = "weight_gradient.index_add_(0, column, errors)"
SUBTRACT = "errors[torch.arange(N), targets] -= 1"

MUTANTS = [
    edit("repeats-lost", ADD, "weight_gradient[column] += errors"),
    edit("wrong-sign", "errors /= N", "errors /= -N"),
    edit("not-a-mean", "errors /= N", "pass"),
    edit("not-a-mean", "errors /= N", "pass", ".sum(", ".mean("),
    edit("not-a-mean", ".sum(", ".mean("),
    edit("not-a-mean", "errors /= N", "errors /= features.numel()"),
    edit("no-target", SUBTRACT, "pass"),
    edit("target-only", SUBTRACT, "errors = (errors - 1) * torch.eye(V)[targets]"),
    edit("every-target-in-every-row", "[torch.arange(N), targets]", "[:, targets]"),
    edit("targets-as-rows", "[torch.arange(N), targets]", "[targets]"),
    edit("ids-not-a-column", "features.T", "[features]"),
    edit("ids-not-a-column", "features.T", "features"),
    edit("ids-not-a-column", "features.T", "[features.flatten()]"),
    edit("some-templates", "features.T", "features.T[:1]"),
    edit("some-templates", "features.T", "features.T[:2]"),
    edit(
        "errors-misaligned",
        *("features.T", "[features.flatten()]"),
        *("column, errors)", "column, errors.repeat(features.shape[1], 1))"),
    ),
    edit("swapped", "weight_gradient, errors.sum(dim=0)", "errors.sum(dim=0), weight_gradient"),
    edit("changes-argument", ".clone()", ""),
    edit("wrong-device", "errors.new_zeros(", "torch.zeros("),
]


def as_a_matrix_product(
    features: Tensor, probabilities: Tensor, targets: Tensor, F: int
) -> list[Tensor]:
    (N, V), device = probabilities.shape, probabilities.device
    active = (features[:, :, None] == torch.arange(F, device=device)).sum(1).double()
    errors = probabilities - (targets[:, None] == torch.arange(V, device=device)).double()
    return [active.T @ errors / N, errors.mean(0)]


def with_loops(
    features: Tensor, probabilities: Tensor, targets: Tensor, F: int
) -> tuple[Tensor, Tensor]:
    N, V = probabilities.shape
    weights, bias = probabilities.new_zeros(F, V), probabilities.new_zeros(V)
    for n in range(N):
        for row in [bias, *(weights[int(f)] for f in features[n])]:
            row += probabilities[n] / N
            row[targets[n]] -= 1 / N
    return weights, bias


ALTERNATIVES = [as_a_matrix_product, with_loops]
