import numpy as np

from autograder.answers.spec import edit

MUTANTS = [
    edit("wrong-base", "math.log(", "math.log2("),
    edit("wrong-base", "math.log(", "math.log10("),
    edit("pointwise", "joint > 0", "joint > 0 and x == y == 0", "joint * math", "math"),
    edit("one-cell", "joint > 0", "joint > 0 and x == y == 0"),
    edit("unweighted", "joint * math", "math"),
    edit("counts-as-weights", "joint * math", "table[x][y] * math"),
    edit("margins-swapped", "joint = table[x][y]", "joint = table[y][x]"),
    edit("margins-swapped", "table[0][y] + table[1][y]", "table[y][0] + table[y][1]"),
    edit("empty-cell", "joint > 0", "True"),
    edit("empty-cell", "joint > 0", "min(map(min, table)) > 0"),
    edit("wrong-sign", "information +=", "information -="),
]


def with_an_outer_product(table: list[list[int]]) -> object:
    shares = np.array(table, dtype=np.float32) / np.float32(np.sum(table))
    independent = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nansum(shares * np.log(shares / independent))


ALTERNATIVES = [with_an_outer_product]
