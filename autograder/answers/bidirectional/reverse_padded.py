import torch
from torch import Tensor

from autograder.answers.spec import Mutant, edit, rewrite

PICK, SOURCES = "x[rows, sources]", "torch.where(t < n, n - 1 - t, t)"


def _loop(mistake: str, start: str, words: str = "x[i, :n].flip(0)") -> Mutant:
    return rewrite(
        mistake,
        f"""
        result = {start}
        for i, n in enumerate(lengths.tolist()):
            result[i, :n] = {words}
        return result
        """,
    )


MUTANTS = [
    rewrite("flipped-whole", "return x.flip(1)"),
    edit("padding-changed", SOURCES, "n - 1 - t"),
    edit("padding-changed", SOURCES, "(n - 1 - t).clamp(min=0)"),
    _loop("padding-changed", "torch.zeros_like(x)"),
    _loop("padding-changed", "torch.full_like(x, PAD)"),
    rewrite("padding-dropped", "return torch.stack([r[:n].flip(0) for r, n in zip(x, lengths)])"),
    _loop("negative-step", "x.clone()", "x[i, :n][::-1]"),
    edit("padding-guessed", "lengths[:, None]", "(x != PAD).sum(1).view(len(x), -1)[:, :1]"),
    edit("padding-guessed", "lengths[:, None]", "(x != 0).sum(1).view(len(x), -1)[:, :1]"),
    edit("off-by-one", "n - 1 - t", "n - t"),
    edit("off-by-one", "t < n", "t <= n"),
    edit("off-by-one", "lengths[:, None]", "lengths[:, None] - 1"),
    edit("one-length", "lengths[:, None]", "lengths.max()"),
    edit("one-length", "lengths[:, None]", "lengths[0]"),
    edit("every-pair", PICK, "x[:, sources]"),
    _loop("empty-row", "x.clone()", "x[i].flip(0)[-n:]"),
    _loop("vectors-flipped", "x.clone()", "x[i, :n].flip(-1)"),
    edit("one-shape", PICK, "x.gather(1, sources)"),
    edit("one-shape", PICK, "x.gather(1, sources[:, :, None].expand(-1, -1, x.shape[2]))"),
    edit("dtype-changed", PICK, f"{PICK}.float()"),
    edit("gradient-cut", PICK, f"{PICK}.detach()"),
    edit("wrong-device", "x.shape[1], device=x.device", "x.shape[1]"),
    _loop("changes-argument", "x"),
]


def row_by_row(x: Tensor, lengths: Tensor) -> Tensor:
    result = x.clone()
    for i in range(len(x)):
        result[i, : lengths[i]] = torch.flip(x[i, : lengths[i]], [0])
    return result


def by_masks(x: Tensor, lengths: Tensor) -> Tensor:
    is_word = torch.arange(x.size(1)).to(x.device) < lengths.unsqueeze(1)
    return x.index_put((is_word,), x.flip(1)[is_word.flip(1)])


ALTERNATIVES = [row_by_row, by_masks]
