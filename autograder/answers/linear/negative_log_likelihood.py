from collections.abc import Callable

from torch import Tensor

from autograder.answers.spec import edit

PICK = "log_probabilities[rows, targets]"

MUTANTS = [
    edit("raw-scores", "log_softmax(scores)", "scores"),
    edit("softmax-twice", "log_softmax(scores)", "log_softmax(scores.softmax(1))"),
    edit("wrong-sign", "return -", "return "),
    edit("not-a-mean", ".mean()", ".sum()"),
    edit("not-a-mean", ".mean()", ""),
    edit("every-target-in-every-row", "[rows, targets]", "[:, targets]"),
    edit("targets-as-rows", "[rows, targets]", "[targets]"),
    edit("targets-as-rows", "[rows, targets]", "[targets, rows]"),
    edit("leaves-logs", PICK, f"{PICK}.exp().log()"),
    edit("leaves-logs", PICK, f"{PICK}.exp()"),
    edit(
        "wrong-device",
        PICK,
        "(log_probabilities * (torch.arange(scores.shape[1]) == targets[:, None])).sum(1)",
    ),
]


def with_a_second_log_softmax(
    scores: Tensor, targets: Tensor, log_softmax: Callable[[Tensor], Tensor]
) -> float:
    picked = log_softmax(log_softmax(scores)).gather(1, targets[:, None])
    return -picked.sum().item() / len(targets)


ALTERNATIVES = [with_a_second_log_softmax]
