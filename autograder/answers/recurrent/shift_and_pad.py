import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from autograder.answers.spec import edit
from lmlib.neural import PAD

INPUTS, TARGETS = "[bos, *words] + [0] * gap", "[*words, eos] + [PAD] * gap"
MUTANTS = [
    edit("not-shifted", "[*words, eos]", "[bos, *words]"),
    edit("not-shifted", "[bos, *words]", "[*words, eos]"),
    edit("not-shifted", "[bos, *words]", "[bos, *words, eos]", "[*words,", "[bos, *words,"),
    edit("shifted-twice", "[*words, eos]", "[*words, eos, PAD][1:]"),
    edit("no-start-marker", "[bos, *words]", "words", "[*words, eos]", "[*words, eos][1:]"),
    edit("no-end-marker", "[bos, *words]", "[bos, *words][:-1]", "[*words, eos]", "words"),
    edit("no-end-marker", "[*words, eos]", "[*words, PAD]"),
    edit("end-marker-read", "[bos, *words]", "[bos, *words, eos]"),
    edit("targets-padded-with-a-word", "[PAD]", "[0]"),
    edit("targets-padded-with-a-word", "[PAD]", "[eos]"),
    edit("end-marker-after-padding", TARGETS, "words + [PAD] * gap + [eos]"),
    edit(
        "padded-on-the-left",
        *(INPUTS, "[0] * gap + [bos, *words]"),
        *(TARGETS, "[PAD] * gap + [*words, eos]"),
    ),
    edit("unknown-word-as-padding", "[*words, eos]", "[word or PAD for word in [*words, eos]]"),
    edit("pad-in-the-inputs", "[0]", "[PAD]"),
    edit("not-long", "torch.tensor(inputs)", "torch.Tensor(inputs)"),
]


def padded_then_sliced(sentences: list[list[int]], bos: int, eos: int) -> list[Tensor]:
    rows = [torch.tensor([bos, *sentence, eos]) for sentence in sentences]
    grid = pad_sequence(rows, batch_first=True, padding_value=PAD)
    return [grid.where(grid != PAD, bos)[:, :-1], grid[:, 1:]]


ALTERNATIVES = [padded_then_sliced]
