from collections.abc import Callable

import numpy as np

from autograder.answers.spec import edit, rewrite
from lmlib.words import BOS, EOS, Context, Sentence, Word

MUTANTS = [
    edit("start-marker-scored", "[*sentence, EOS]", "[BOS, *sentence, EOS]", "(BOS,)", "()"),
    edit("no-end-marker", "[*sentence, EOS]", "sentence"),
    edit("wrong-base", "math.log(", "math.log2("),
    edit("wrong-base", "math.log(", "math.log10("),
    edit("no-logarithm", "return total", "return math.exp(total)", "-math.inf", "0.0"),
    edit("zero-probability", "if p == 0:", "if False:"),
    edit("zero-probability", "return -math.inf", "p = 1"),
    edit("zero-probability", "return -math.inf", "p = 1e-12"),
    edit(
        "word-in-own-history", "probability(word, history)", "probability(word, (*history, word))"
    ),
    edit("wrong-history", "history += (word,)", "history = (word,)"),
    edit("wrong-history", "history += (word,)", "pass"),
    edit("wrong-history", "(BOS,)", "()"),
    edit("tiny-is-zero", "p == 0", "p < 1e-9"),
    edit("tuple-of-letters", "(BOS,)", "tuple(BOS)"),
    edit("history-is-a-list", "(BOS,)", "[BOS]"),
    rewrite(
        "underflow",
        """
        tokens = (BOS, *sentence, EOS)
        product = math.prod(probability(tokens[i], tokens[:i]) for i in range(1, len(tokens)))
        return math.log(product) if product else -math.inf
        """,
    ),
]


def with_numpy_and_its_warning(
    sentence: Sentence, probability: Callable[[Word, Context], float]
) -> object:
    tokens = (BOS, *sentence, EOS)
    return np.log([probability(word, tokens[:i]) for i, word in enumerate(tokens) if i]).sum()


ALTERNATIVES = [with_numpy_and_its_warning]
