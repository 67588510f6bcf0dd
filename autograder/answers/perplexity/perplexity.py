import math
from itertools import chain

import numpy as np

from autograder.answers.spec import edit

RESULT = "math.exp(-total / N)"
EACH = "for scores in log_probabilities) / len(log_probabilities)"
EVERY = "for scores in log_probabilities for score in scores)"

MUTANTS = [
    edit("mixed-bases", "math.exp", "2 ** "),
    edit("mixed-bases", "math.exp", "10 ** "),
    edit("mixed-bases", "/ N", "/ N / math.log(2)"),
    edit("no-minus", "-total", "total"),
    edit("no-exponent", "math.exp", ""),
    edit(
        "sentence-perplexities-averaged", RESULT, f"sum(math.exp(-sum(scores) / len(scores)) {EACH}"
    ),
    edit("sentence-means-averaged", RESULT, f"math.exp(-sum(sum(scores) / len(scores) {EACH})"),
    edit("divided-by-sentences", "/ N", "/ len(log_probabilities)"),
    edit("end-marker-not-counted", "len(scores)", "len(scores) - 1"),
    edit("end-marker-counted-twice", "len(scores)", "len(scores) + 1"),
    edit("end-marker-counted-twice", "len(scores)", "len(scores) + 2"),
    edit("arithmetic-mean", RESULT, f"sum(math.exp(-score) {EVERY} / N"),
    edit("arithmetic-mean", RESULT, f"N / sum(math.exp(score) {EVERY}"),
    edit("uniform-is-not-v", "/ N", "/ (N - 1)"),
    edit("zero-probability", "sum(scores)", "sum(x for x in scores if x > -math.inf)"),
    edit("zero-probability", "sum(scores)", "sum(max(x, math.log(1e-12)) for x in scores)"),
    edit("underflow", RESULT, "math.exp(total) ** (-1 / N) if math.exp(total) else math.inf"),
    edit("underflow", RESULT, "math.exp(-total) ** (1 / N)"),
]


def in_bits_with_numpy(log_probabilities: list[list[float]]) -> object:
    bits = -np.fromiter(chain.from_iterable(log_probabilities), np.float32) / math.log(2)
    return 2 ** bits.mean()


ALTERNATIVES = [in_bits_with_numpy]
