from torch import Tensor

from autograder.answers.spec import edit

MUTANTS = [
    edit("no-bias", " + b", ""),
    edit("last-bias-only", " + b", "", "return votes", "return votes + b"),
    edit("bias-shared-out", " + b", " + b / len(E)"),
    edit("not-transposed", "W.T", "W"),
    edit("not-transposed", "votes @ W.T", "W @ votes"),
    edit("takes-the-mean", "votes = E", "votes = E.mean(dim=0)"),
    edit("table-transposed", "return votes", "return votes.T"),
    edit("layers-left-out", "in layers", "in layers[:1]"),
    edit("layers-left-out", "in layers", "in layers[:2]"),
    edit("layers-left-out", "votes @", "E @"),
    edit("layers-reversed", "in layers", "in reversed(layers)"),
    edit("non-linearity", "votes @ W.T + b", "(votes @ W.T + b).relu()"),
    edit("wrong-device", "votes = E", "votes = torch.eye(len(E)) @ E"),
]


def layers_merged_first(E: Tensor, layers: list[tuple[Tensor, Tensor]]) -> Tensor:
    matrix, offset = layers[0]
    for weight, bias in layers[1:]:
        matrix, offset = weight @ matrix, weight @ offset + bias
    return ((matrix @ E.T).T + offset).detach().double()


ALTERNATIVES = [layers_merged_first]
