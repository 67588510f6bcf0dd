import torch
from torch import Tensor

from autograder.answers.spec import edit

LARGEST, TOTAL = "scores.amax(dim=1, keepdim=True)", "sum(dim=1, keepdim=True)"
RESULT = "shifted - total.log()"

MUTANTS = [
    edit("overflow", LARGEST, "0"),
    edit("overflow", LARGEST, "0", RESULT, "(shifted.exp() / total).log()"),
    edit("overflow", "amax", "mean"),
    edit("one-maximum", LARGEST, "scores.max()"),
    edit("log-of-zero", RESULT, "(shifted.exp() / total).log()"),
    edit("log-of-zero", RESULT, "(shifted.exp() / total + 1e-12).log()"),
    edit("wrong-axis", "amax(dim=1", "amax(dim=0", "sum(dim=1", "sum(dim=0"),
    edit("wrong-axis", "sum(dim=1", "sum(dim=0"),
    edit("wrong-axis", TOTAL, "sum()"),
    edit("wrong-axis", TOTAL, "sum()", LARGEST, "scores.max()"),
    edit("axis-dropped", LARGEST, "scores.amax(dim=1)", TOTAL, "sum(dim=1)"),
    edit("axis-dropped", LARGEST, "scores.amax(dim=1)"),
    edit("axis-dropped", TOTAL, "sum(dim=1)"),
    edit("max-is-a-pair", "amax", "max"),
    edit("math-on-a-tensor", "total.log()", "math.log(total)"),
    edit("math-on-a-tensor", "shifted.exp()", "math.exp(shifted)"),
    edit("shifted-once", RESULT, "scores - total.log()"),
    edit("no-logarithm", RESULT, "shifted.exp() / total"),
    edit("changes-argument", "scores - ", "scores; shifted -= "),
    edit("wrong-device", f".{TOTAL}", " @ torch.ones(scores.shape[1], 1)"),
]


def row_by_row(scores: Tensor) -> Tensor:
    rows = [row - (row.max() + (row - row.max()).exp().sum().log()) for row in scores]
    return torch.stack(rows).double()


ALTERNATIVES = [row_by_row]
