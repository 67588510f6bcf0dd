import math
from collections.abc import Iterator

import numpy as np

from autograder.answers.spec import edit, rewrite
from lmlib.words import EOS, Sentence, Word

BITS = "-score / math.log(2)"
PAIRS = "zip(tokens, bits, strict=True)"
LOOSE = (", strict=True", "")

MUTANTS = [
    edit("not-in-bits", BITS, "-score"),
    edit("not-in-bits", BITS, "-score * math.log(2)"),
    edit("not-in-bits", BITS, "-score / math.log(10)"),
    edit("no-minus", "-score", "score"),
    edit("logarithm-twice", BITS, "-math.log2(score)"),
    edit("through-the-probability", BITS, "-math.log2(math.exp(score))"),
    edit("no-end-marker", "[*sentence, EOS]", "sentence", *LOOSE),
    edit("no-end-marker", "[*sentence, EOS]]", "sentence] + [EOS]", *LOOSE),
    edit("start-marker-scored", "[*sentence, EOS]", "[BOS, *sentence, EOS]", *LOOSE),
    edit("repeats-merged", "list(", "dict("),
    edit("repeats-merged", PAIRS, f"dict({PAIRS}).items()"),
    rewrite(
        "scores-restart",
        """
        bits = [-score / math.log(2) for score in log_probabilities]
        return [pair for sentence in sentences for pair in zip([*sentence, EOS], bits)]
        """,
    ),
    rewrite(
        "changes-argument",
        """
        tokens = [token for sentence in sentences for token in [*sentence, EOS]]
        return [(token, -log_probabilities.pop(0) / math.log(2)) for token in tokens]
        """,
    ),
]


def as_a_generator_of_lists(
    sentences: list[Sentence], log_probabilities: list[float]
) -> Iterator[list[Word | float]]:
    bits = iter(np.array(log_probabilities, np.float32) * -math.log2(math.e))
    for sentence in sentences:
        for word in sentence:
            yield [word, next(bits)]
        yield [EOS, next(bits)]


ALTERNATIVES = [as_a_generator_of_lists]
