import torch

from autograder.answers.spec import edit

MUTANTS = [
    edit("sees-own-word", "i - offset", "i - offset + 1"),
    edit("sees-own-word", "sentence[place]", "sentence[i]"),
    edit("wraps-round", " if place >= 0 else V", ""),
    edit("first-word-lost", "place >= 0", "place > 0"),
    edit("templates-share-ids", "t * (V + 1) + token", "token"),
    edit("no-room-for-bos", "(V + 1)", "V"),
    edit("block-by-offset", "t * (V + 1)", "(offset - 1) * (V + 1)"),
    edit("block-by-offset", "t * (V + 1)", "offset * (V + 1)"),
    edit("offsets-ignored", "i - offset", "i - t - 1"),
    edit("wrong-bos", "else V", "else 0"),
    edit("wrong-bos", "else V", "else V + 1"),
    edit("wrong-bos", "else V", "else BOS"),
    edit("wrong-rows", "len(sentence)", "len(sentence) + 1"),
    edit("wrong-rows", "len(sentence)", "1, len(sentence)"),
    edit("transposed", "return rows", "return list(zip(*rows))"),
]


def by_shifting_a_tensor(sentence: list[int], offsets: list[int], V: int) -> torch.Tensor:
    padded = torch.tensor([V] * max(offsets) + sentence)
    columns = [padded[-offset - len(sentence) : -offset] for offset in offsets]
    return torch.stack(columns, dim=1) + (V + 1) * torch.arange(len(offsets))


ALTERNATIVES = [by_shifting_a_tensor]
