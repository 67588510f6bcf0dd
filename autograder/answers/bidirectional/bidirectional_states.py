from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from autograder.answers.spec import edit

Reader = Callable[[Tensor], Tensor]

BEHIND = "reverse(backwards(reverse(vectors, lengths)), lengths)"
JOIN, MASK = "torch.cat([ahead, behind], dim=-1)", " * is_word[:, :, None]"
IS_WORD = "torch.arange(vectors.shape[1], device=vectors.device) < lengths[:, None]"
MUTANTS = [
    edit("reads-padding-first", BEHIND, "backwards(vectors.flip(1)).flip(1)"),
    edit("reads-padding-first", "reverse(vectors, lengths)", "vectors.flip(1)"),
    edit("reads-padding-first", BEHIND, "backwards(vectors.flip(1)).flip(1)", MASK, ""),
    edit("flipped-back-whole", BEHIND, "backwards(reverse(vectors, lengths)).flip(1)"),
    edit("not-flipped-back", BEHIND, "backwards(reverse(vectors, lengths))"),
    edit("not-flipped-back", BEHIND, "backwards(reverse(vectors, lengths))", MASK, ""),
    edit("not-reversed", BEHIND, "backwards(vectors)"),
    edit("not-reversed", "reverse(vectors, lengths)", "vectors"),
    edit("wrong-reader", "backwards(", "forwards("),
    edit("halves-swapped", "[ahead, behind]", "[behind, ahead]"),
    edit("not-joined", JOIN, "(ahead + behind)"),
    edit("not-joined", "dim=-1", "dim=1"),
    edit("padding-not-zeroed", MASK, ""),
    edit("padding-not-zeroed", MASK, "", "[ahead, behind]", f"[ahead{MASK}, behind]"),
    edit(
        "padding-not-zeroed",
        MASK,
        "",
        "ahead = ",
        f"vectors = vectors * ({IS_WORD})[..., None]; ahead = ",
    ),
    edit("wrong-mask", "< lengths", "<= lengths"),
    edit("wrong-mask", "< lengths", ">= lengths"),
    edit("wrong-mask", IS_WORD, "(vectors != 0).any(dim=-1)"),
    edit("mask-axes", MASK, " * is_word"),
    edit("units-assumed", MASK, f"{MASK}.expand(-1, -1, 2 * ahead.shape[2])"),
    edit("gradient-cut", "[ahead, behind]", "[ahead, behind.detach()]"),
    edit("gradient-cut", "[ahead, behind]", "[ahead.mul_(is_word[:, :, None]), behind]"),
    edit("wrong-device", ", device=vectors.device", ""),
]


def sentence_by_sentence(
    vectors: Tensor, lengths: Tensor, forwards: Reader, backwards: Reader, reverse: Any
) -> Tensor:
    rows = []
    for row, n in zip(vectors, lengths, strict=True):
        words = row[:n].unsqueeze(0)
        both = torch.dstack([forwards(words), backwards(words.flip(1)).flip(1)])[0].double()
        rows.append(torch.cat([both, both.new_zeros(len(row) - len(both), both.size(1))]))
    return torch.stack(rows)


def zeroed_in_a_loop(
    vectors: Tensor, lengths: Tensor, forwards: Reader, backwards: Reader, reverse: Any
) -> Tensor:
    leftwards = backwards(reverse(vectors, lengths))
    states = torch.cat((forwards(vectors), reverse(leftwards, lengths)), 2)
    for i, n in enumerate(lengths):
        states[i, n:] = 0
    return states


ALTERNATIVES = [sentence_by_sentence, zeroed_in_a_loop]
