import torch
from torch import Tensor

from autograder.answers.spec import edit, rewrite
from lmlib.neural import PAD

MUTANTS = [
    edit("padding-counts", " * mask.unsqueeze(-1)", ""),
    edit("padding-counts", " * mask.unsqueeze(-1)", "", "ids.clamp(min=0)", "ids.clamp(min=-1)"),
    edit("looks-up-padding", "ids.clamp(min=0)", "ids"),
    edit("drops-unknown", "ids != PAD", "ids > 0"),
    edit("no-bias", "bias + ", ""),
    edit("bias-per-word", "bias + ", "", "min=0)]", "min=0)] + bias"),
    edit("bias-per-word", "bias + (", "(bias + "),
    edit("mean-not-sum", ".sum(dim=1)", ".mean(dim=1)"),
    edit("mean-not-sum", ".sum(dim=1)", ".sum(dim=1) / mask.sum(1, keepdim=True).clamp(min=1)"),
    edit("wrong-axis", "dim=1", "dim=0"),
    edit("wrong-axis", "dim=1", "dim=2"),
    edit("mask-shape", ".unsqueeze(-1)", ""),
    edit("not-raw-scores", "return ", "return (", ".sum(dim=1)", ".sum(dim=1)).softmax(1)"),
    edit("not-raw-scores", "return ", "return (", ".sum(dim=1)", ".sum(dim=1)).log_softmax(1)"),
    edit("no-gradient", "votes[", "votes.detach()["),
    edit("wrong-device", "return ", "return torch.zeros(len(ids), len(bias)) + "),
    rewrite(
        "repeats-count-once",
        """
        present = (ids.unsqueeze(-1) == torch.arange(len(votes), device=ids.device)).any(dim=1)
        return present.float() @ votes + bias
        """,
    ),
]


def from_a_matrix_of_counts(ids: Tensor, votes: Tensor, bias: Tensor) -> Tensor:
    counts = votes.new_zeros(len(ids), len(votes))
    return counts.scatter_add(1, ids.clamp(min=0), (ids != PAD).float()) @ votes + bias


def row_by_row(ids: Tensor, votes: Tensor, bias: Tensor) -> Tensor:
    return torch.stack([votes[row[row >= 0]].double().sum(0) + bias for row in ids])


ALTERNATIVES = [from_a_matrix_of_counts, row_by_row]
