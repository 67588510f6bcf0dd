import torch
from torch import Tensor

from autograder.answers.spec import edit

MUTANTS = [
    edit("recurrent-weights-transposed", "U.T", "U"),
    edit("shapes-do-not-fit", "x @ W.T", "W @ x", "state @ U.T", "U @ state"),
    edit("shapes-do-not-fit", "W.T", "W"),
    edit("view-for-transpose", "W.T", "W.view(x.shape[1], -1)"),
    edit("view-for-transpose", "W.T", "W.view(x.shape[1], -1)", "U.T", "U.view(len(U), -1)"),
    edit("no-bias", " + b", ""),
    edit("no-tanh", "torch.tanh", ""),
    edit("wrong-activation", "torch.tanh", "torch.sigmoid"),
    edit("wrong-activation", "torch.tanh", "torch.relu"),
    edit("tanh-of-a-part", " + b)", ") + b"),
    edit("tanh-of-a-part", " + from_past", ") + torch.tanh(from_past"),
    edit("ignores-the-state", " + from_past", ""),
    edit("cuts-the-gradient", "state @", "state.detach() @"),
]


def by_columns(x: Tensor, state: Tensor, W: Tensor, U: Tensor, b: Tensor) -> Tensor:
    rows = [(W @ word + U @ old + b).double().tanh() for word, old in zip(x, state, strict=True)]
    return torch.stack(rows)


ALTERNATIVES = [by_columns]
