import numpy as np

from autograder.answers.spec import edit

MUTANTS = [
    edit("no-start-row", "(V + 1) * d", "V * d"),
    edit("start-marker-predicted", "V * H", "(V + 1) * H", "output + V", "output + V + 1"),
    edit("no-bias", "output + V", "output"),
    edit("no-bias", "d + H", "d"),
    edit("no-bias", "d * H + d", "d * H"),
    edit("no-bias", "output + V", "output", "d + H", "d", "d * H + d", "d * H"),
    edit("averaged", "H * width * d", "H * d"),
    edit("embedding-per-place", "(V + 1) * d", "width * (V + 1) * d"),
    edit("tied-counted-twice", "d * H + d", "d * H + d + V * d"),
    edit("tied-counted-twice", "d * H + d if tied else V * H", "V * H"),
    edit("no-projection", "d * H + d", "0"),
]


def layer_by_layer(V: int, width: int, d: int, H: int, tied: bool) -> object:
    sizes = np.array([width * d, H, d if tied else V])
    return ((sizes[:-1] + 1) * sizes[1:]).sum() + V * d + d + V * tied


ALTERNATIVES = [layer_by_layer]
