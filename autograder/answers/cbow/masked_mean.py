import torch
from torch import Tensor

from autograder.answers.spec import edit, rewrite

MUTANTS = [
    rewrite("padding-in-mean", "return vectors.mean(dim=1)"),
    edit("padding-in-count", "counts.clamp(min=1)", "mask.shape[1]"),
    edit("padding-in-sum", " * mask.unsqueeze(-1)", ""),
    edit("padding-in-sum", " * mask.unsqueeze(-1)", "", ".clamp(min=1)", ""),
    edit("mask-reversed", "mask.unsqueeze", "~mask.unsqueeze"),
    edit("mask-reversed", "mask.unsqueeze", "~mask.unsqueeze", "mask.sum", "(~mask).sum"),
    edit("whole-batch-count", "dim=1, keepdim=True", ""),
    edit("count-shape", ", keepdim=True", ""),
    edit("count-shape", ", keepdim=True", "", ".clamp(min=1)", ""),
    edit("mask-shape", ".unsqueeze(-1)", ""),
    edit("sum-not-mean", " / counts.clamp(min=1)", ""),
    edit("empty-row", ".clamp(min=1)", ""),
    edit("one-count-only", "counts.clamp(min=1)", "max(counts, 1)"),
    edit("count-plus-one", "counts.clamp(min=1)", "(counts + 1)"),
    edit("no-gradient", "return totals", "return totals.detach()"),
    edit("wrong-device", "counts.clamp(min=1)", "torch.maximum(counts, torch.ones(len(mask), 1))"),
]


def as_a_weighted_sum(vectors: Tensor, mask: Tensor) -> Tensor:
    shares = mask / (mask.sum(1, keepdim=True) + 1e-9)
    return torch.einsum("bt,bts->bs", shares, vectors)


def row_by_row(vectors: Tensor, mask: Tensor) -> Tensor:
    rows = [row[keep] for row, keep in zip(vectors, mask, strict=True)]
    return torch.stack([row.mean(0) if len(row) else row.sum(0) for row in rows])


ALTERNATIVES = [as_a_weighted_sum, row_by_row]
