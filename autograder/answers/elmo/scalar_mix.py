import torch
from torch import Tensor

from autograder.answers.spec import edit

WEIGHTS, NORM = "scores.softmax(dim=0)", "nn.functional.layer_norm(layers, [layers.shape[-1]])"
SUM = "(weights[:, None] * normed).sum(dim=2)"
CENTRED = "(layers - layers.mean(-1, keepdim=True))"
VARIANCE = "layers.var(-1, keepdim=True, correction=0)"
MUTANTS = [
    edit("no-softmax", WEIGHTS, "scores"),
    edit("no-softmax", WEIGHTS, "scores / scores.sum()"),
    edit("no-softmax", WEIGHTS, "scores[:, None].softmax(dim=-1)[:, 0]"),
    edit("no-softmax", WEIGHTS, "scores.sigmoid()"),
    edit("no-softmax", WEIGHTS, "scores.exp()"),
    edit("overflow", WEIGHTS, "scores.exp() / scores.exp().sum()"),
    edit("norm-misplaced", NORM, "layers"),
    edit(
        "norm-misplaced", NORM, "layers", SUM, f"nn.functional.layer_norm({SUM}, layers.shape[3:])"
    ),
    edit(
        "norm-misplaced",
        "weights[:, None] * normed",
        "normed",
        "(layers, ",
        "(weights[:, None] * layers, ",
    ),
    edit("unit-length", NORM, "nn.functional.normalize(layers, dim=-1)"),
    edit("norm-wrong-axes", "[layers.shape[-1]]", "layers.shape[2:]"),
    edit("wrong-variance", NORM, f"{CENTRED} / (layers.var(-1, keepdim=True) + 1e-5).sqrt()"),
    edit("wrong-variance", NORM, f"{CENTRED} / (layers.std(-1, keepdim=True) + 1e-5)"),
    edit("wrong-eps", NORM, f"{CENTRED} / {VARIANCE}.sqrt()"),
    edit("wrong-eps", NORM, f"{CENTRED} / ({VARIANCE}.sqrt() + 1e-5)"),
    edit("gamma-misplaced", "gamma * ", ""),
    edit("gamma-misplaced", "gamma * ", "", WEIGHTS, "(gamma * scores).softmax(dim=0)"),
    edit("averaged-twice", ".sum(dim=2)", ".mean(dim=2)"),
    edit("wrong-axis", "weights[:, None]", "weights"),
    edit("wrong-axis", ".sum(dim=2)", ".sum(dim=1)"),
    edit("wrong-axis", ".sum(dim=2)", ".sum(dim=-1)"),
    edit("gradient-cut", "gamma * ", "gamma.item() * "),
    edit("gradient-cut", WEIGHTS, f"{WEIGHTS}.detach()"),
    edit("gradient-cut", "(layers, ", "(layers.detach(), "),
    edit("wrong-device", NORM, "nn.LayerNorm(layers.shape[-1])(layers)"),
]


def layer_by_layer(layers: Tensor, scores: Tensor, gamma: Tensor) -> Tensor:
    total = torch.zeros_like(layers[:, :, 0])
    for number, weight in enumerate((scores - scores.logsumexp(0)).exp()):
        layer = layers[:, :, number]
        variance, mean = torch.var_mean(layer, -1, correction=0, keepdim=True)
        total += weight * (layer - mean) * (variance + 1e-5).rsqrt()
    return total * gamma


def by_einsum(layers: Tensor, scores: Tensor, gamma: Tensor) -> Tensor:
    normed = torch.nn.LayerNorm(layers.shape[3], elementwise_affine=False)(layers.double())
    odds = (scores - scores.max()).double().exp()
    return torch.einsum("btjs,j->bts", normed, gamma * odds / odds.sum())


ALTERNATIVES = [layer_by_layer, by_einsum]
