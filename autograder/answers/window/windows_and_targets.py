import torch
from torch import Tensor

from autograder.answers.spec import edit

START = "sentence.new_full((width,), bos)"
SLICE = "padded[i : i + width]"

MUTANTS = [
    edit("reversed-window", SLICE, f"{SLICE}.flip(0)"),
    edit("target-in-window", "[start, sentence]", "[start[1:], targets]"),
    edit("no-end-marker", "[sentence, end]", "[sentence]"),
    edit("no-end-marker", "return windows, targets", "return windows[:-1], sentence"),
    edit("one-start-marker", "windows, targets", "windows[width - 1 :], targets[width - 1 :]"),
    edit("wrong-filler", START, "sentence.new_zeros(width)"),
    edit("wrong-filler", START, "sentence.new_tensor([0] * (width - 1) + [bos])"),
    edit("extra-window", "[start, sentence]", "[start, targets]", "(targets))", "(targets) + 1)"),
    edit("not-integers", START, "bos * torch.ones(width, device=sentence.device)"),
    edit("wrong-device", START, "torch.full((width,), bos)"),
    edit("wrong-device", "sentence.new_full((1,), eos)", "torch.tensor([eos])"),
]


def by_unfolding(sentence: Tensor, width: int, bos: int, eos: int) -> list[Tensor]:
    pad = torch.nn.functional.pad
    grams = pad(pad(sentence, (width, 0), value=bos), (0, 1), value=eos).unfold(0, width + 1, 1)
    return [grams[:, :-1], grams[:, -1]]


def through_lists(sentence: Tensor, width: int, bos: int, eos: int) -> tuple[Tensor, Tensor]:
    tokens = [bos] * width + sentence.tolist() + [eos]
    rows = [tokens[stop - width : stop] for stop in range(width, len(tokens))]
    return sentence.new_tensor(rows), sentence.new_tensor(tokens[width:])


ALTERNATIVES = [by_unfolding, through_lists]
