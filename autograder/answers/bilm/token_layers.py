import torch
from torch import Tensor, nn

from autograder.answers.spec import edit

JOIN, STACK, CUT = "torch.cat(pair, dim=-1)", "torch.stack(joined, dim=2)", "[:, 1:-1]"
SIDES, WORDS = "[x, *ahead], [x, *behind]", "lengths[:, None] - 2"
RESULT = "layers * is_word[:, :, None, None]"
MUTANTS = [
    edit("layers-mixed", STACK, "torch.stack([sum(joined) / len(joined)] * len(joined), dim=2)"),
    edit("layers-mixed", STACK, f"{STACK}.cumsum(dim=2)"),
    edit("layers-mixed", STACK, "torch.stack(joined[:1] + joined[-1:] * len(ahead), dim=2)"),
    edit("directions-added", JOIN, "sum(pair)"),
    edit("directions-added", JOIN, "sum(pair) / 2"),
    edit("directions-apart", STACK, "torch.stack([x, *ahead, *behind], dim=2)"),
    edit("one-direction", "*behind]", "*ahead]"),
    edit("directions-swapped", SIDES, "[x, *behind], [x, *ahead]"),
    edit("interleaved", JOIN, "torch.stack(pair, dim=-1).flatten(2)"),
    edit("wrong-layer-0", SIDES, "ahead, behind"),
    edit("wrong-layer-0", SIDES, "[*ahead, x], [*behind, x]"),
    edit("wrong-layer-0", "[x, *behind]", "[torch.zeros_like(x), *behind]"),
    edit("reversed-again", "*behind]", "*(h.flip(1) for h in behind)]"),
    edit("wrong-axes", STACK, "torch.stack(joined).view(*x.shape[:2], len(joined), -1)"),
    edit("wrong-axes", "dim=2", "dim=-1"),
    edit("markers-kept", CUT, "", WORDS, "lengths[:, None]"),
    edit("markers-kept", CUT, "[:, 1:]"),
    edit("markers-kept", CUT, "[:, :-2]"),
    edit("not-zeroed", RESULT, "layers"),
    edit("not-zeroed", WORDS, "lengths[:, None]"),
    edit("not-zeroed", WORDS, "lengths[:, None] - 1"),
    edit("word-zeroed", WORDS, "lengths[:, None] - 3"),
    edit("wrong-width", CUT, "[:, 1 : int(lengths.max()) - 1]"),
    edit("changes-argument", "is_word =", "lengths -= 2; is_word =", WORDS, "lengths[:, None]"),
    edit("gradient-cut", RESULT, f"({RESULT}).detach()"),
    edit("wrong-device", ", device=x.device", ""),
]


def row_by_row(x: Tensor, ahead: list[Tensor], behind: list[Tensor], lengths: Tensor) -> Tensor:
    halves = [torch.stack([x, *side]).permute(1, 2, 0, 3) for side in (ahead, behind)]
    rows = []
    for right, left, length in zip(*halves, lengths.tolist(), strict=True):
        words = torch.cat([right, left], 2)[1 : length - 1]
        rows.append(nn.functional.pad(words, (0, 0, 0, 0, 0, x.shape[1] - length)))
    return torch.stack(rows).double()


ALTERNATIVES = [row_by_row]
