import torch
from torch import Tensor

from autograder.answers.spec import edit

EXCLUDE = "cosines[word] = -math.inf"
BEST = "cosines.topk(count).indices"

MUTANTS = [
    edit("dot-product", "vectors.norm(dim=1, keepdim=True)", "1"),
    edit("distance", "units @ units[word]", "-(vectors - vectors[word]).norm(dim=1)"),
    edit("wrong-axis", "dim=1", "dim=0"),
    edit("own-neighbour", EXCLUDE, "pass"),
    edit("own-neighbour", "-math.inf", "0"),
    edit("own-neighbour", "-math.inf", "-1"),
    edit("ids-shifted", EXCLUDE, "cosines = torch.cat([cosines[:word], cosines[word + 1 :]])"),
    edit("first-dropped", EXCLUDE, "pass", BEST, "(-cosines).argsort(stable=True)[1 : count + 1]"),
    edit("farthest-first", "-math.inf", "math.inf", "(count)", "(count, largest=False)"),
    edit("farthest-first", BEST, "cosines.argsort()[:count]"),
    edit("sign-ignored", "units @ units[word]", "(units @ units[word]).abs()"),
    edit("scores-returned", ".indices", ".values"),
    edit("scores-returned", ".indices", ""),
    edit("wrong-device", EXCLUDE, "cosines = cosines - 9 * (torch.arange(len(units)) == word)"),
]


def by_sorting_a_list(word: int, vectors: Tensor, count: int) -> list[int]:
    cosines = torch.cosine_similarity(vectors, vectors[word][None]).tolist()
    others = [row for row in range(len(vectors)) if row != word]
    return sorted(others, key=lambda row: -cosines[row])[:count]


ALTERNATIVES = [by_sorting_a_list]
