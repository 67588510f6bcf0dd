import torch
from torch import Tensor

from autograder.answers.spec import edit, rewrite

LAYER, PENALTY = "layers[:, layer]", "penalty * identity"
SOLVE = "torch.linalg.solve(C.T @ C + penalty * identity, C.T @ Y)"
SHIFT = " - X.mean(dim=0) @ W"
MUTANTS = [
    edit("layers-mixed", LAYER, "layers.mean(dim=1)"),
    edit("layers-mixed", LAYER, "layers.sum(dim=1)"),
    edit("layers-mixed", LAYER, "layers[:, : layer + 1].mean(dim=1)"),
    edit("wrong-layer", LAYER, "layers[:, -1]"),
    edit("wrong-layer", LAYER, "layers[:, 0]"),
    edit("wrong-layer", LAYER, "layers[:, layer - 1]"),
    edit("wrong-layer", LAYER, "layers[layer]"),
    edit("wrong-layer", LAYER, "layers[:, :, layer]"),
    edit("not-centred", "C = X - X.mean(dim=0)", "C = X"),
    edit("not-centred", "C = X - X.mean(dim=0)", "C = X - X.mean()"),
    edit("not-centred", "C = X - X.mean(dim=0)", "C = X - X.mean(dim=1, keepdim=True)"),
    edit("wrong-penalty", PENALTY, "identity"),
    edit("wrong-penalty", f" + {PENALTY}", ""),
    edit("wrong-penalty", PENALTY, f"len(X) * {PENALTY}"),
    edit("penalty-everywhere", PENALTY, "penalty"),
    edit("entry-by-entry", SOLVE, f"(C.T @ C + {PENALTY}) ** -1 @ C.T @ Y"),
    edit("wrong-bias", SHIFT, ""),
    edit("wrong-bias", SHIFT, " + X.mean(dim=0) @ W"),
    edit("wrong-bias", "Y.mean(dim=0)", "Y.mean()"),
    rewrite(
        "bias-penalised",
        """
        X = nn.functional.pad(layers[:, layer], (0, 1), value=1.0)
        Y = nn.functional.one_hot(tags, classes).float()
        identity = torch.eye(X.shape[1], device=X.device)
        both = torch.linalg.solve(X.T @ X + penalty * identity, X.T @ Y)
        return both[:-1], both[-1]
        """,
    ),
    edit("whole-numbers", "classes).float()", "classes)"),
    edit("unseen-tags", "one_hot(tags, classes)", "one_hot(tags)"),
    edit("transposed", "return W,", "return W.T,"),
    edit("wrong-device", ", device=X.device", ""),
]


def by_inverse(layers: Tensor, layer: int, tags: Tensor, classes: int, penalty: float) -> object:
    x = layers.select(1, layer).double()
    y = x.new_zeros(len(x), classes)
    y[torch.arange(len(x)), tags] = 1
    mean = x.mean(0)
    scatter = torch.einsum("ni,nj->ij", x, x) - len(x) * mean.outer(mean)
    scatter.diagonal().add_(penalty)
    weights = scatter.inverse() @ x.T @ (y - y.mean(0))
    return [weights, (y - x @ weights).mean(0)]


def by_svd(layers: Tensor, layer: int, tags: Tensor, classes: int, penalty: float) -> object:
    x = layers[:, layer, :]
    y = torch.stack([tags == tag for tag in range(classes)], 1).to(x)
    left, values, right = torch.linalg.svd(x - x.mean(0), full_matrices=False)
    weights = right.T * (values / (values**2 + penalty)) @ left.T @ y
    return weights.tolist(), (y.mean(0) - x.mean(0) @ weights).tolist()


ALTERNATIVES = [by_inverse, by_svd]
