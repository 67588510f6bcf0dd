from collections.abc import Callable

import numpy as np

from autograder.answers.spec import edit, rewrite
from lmlib.words import BOS, EOS, UNK, Context, Sentence, Word

REPLACE = "word if word in vocabulary else UNK for word in sentence"
ADD = "total += math.log(p) if p > 0 else -math.inf"
RETURN = "return total, N"

MUTANTS = [
    edit("unknown-skipped", REPLACE, "word for word in sentence if word in vocabulary"),
    edit("unknown-skipped", ADD, f"if tokens[i] == UNK: continue\n            {ADD}"),
    edit("unknown-skipped", ADD, f"if tokens[i] != UNK: {ADD}"),
    edit("unknown-not-replaced", REPLACE, "word for word in sentence"),
    edit("unknown-not-replaced", "tokens[:i]", "(BOS, *sentence)[:i]"),
    edit("start-marker-replaced", "(BOS, *known", "(UNK, *known"),
    edit("start-marker-scored", "range(1, ", "range("),
    edit("start-marker-counted", RETURN, "return total, N + len(sentences)"),
    edit("no-end-marker", "*known, EOS)", "*known)"),
    edit("end-marker-not-counted", RETURN, "return total, sum(map(len, sentences))"),
    edit("wrong-history", "tokens[:i]", "tokens[i - 1 : i]"),
    edit("wrong-history", "tokens[:i]", "tokens[: i + 1]"),
    edit(
        "wrong-history",
        *("total, N = 0.0, 0", "total, N, history = 0.0, 0, (BOS,)"),
        *("tokens[:i])", "history); history += (tokens[i],)"),
    ),
    edit("history-is-a-list", "tokens[:i]", "list(tokens[:i])"),
    edit("wrong-base", "math.log(", "math.log2("),
    edit("wrong-base", "math.log(", "math.log10("),
    edit("already-averaged", RETURN, "return total / N, N"),
    edit("zero-probability", " if p > 0 else -math.inf", ""),
    edit("zero-probability", "-math.inf", "0"),
    edit("zero-probability", "-math.inf", "math.log(1e-12)"),
    edit("zero-probability", ADD, f"if p == 0: return -math.inf, N + 1\n            {ADD}"),
    edit(
        "underflow",
        *("0.0, 0", "1.0, 0", ADD, "total *= p"),
        *(RETURN, "return (math.log(total) if total else -math.inf), N"),
    ),
    rewrite(
        "changes-argument",
        """
        logs = []
        for sentence in sentences:
            sentence[:] = [word if word in vocabulary else UNK for word in sentence]
            for i, word in enumerate([*sentence, EOS]):
                p = probability(word, (BOS, *sentence[:i]))
                logs.append(math.log(p) if p else -math.inf)
        return sum(logs), len(logs)
        """,
    ),
]


def with_one_array(
    sentences: list[Sentence], probability: Callable[[Word, Context], float], vocabulary: set[Word]
) -> list[object]:
    chances = []
    for sentence in sentences:
        history: Context = (BOS,)
        for word in [*sentence, EOS]:
            token = word if word in vocabulary else UNK
            chances.append(probability(token, history))
            history += (token,)
    with np.errstate(divide="ignore"):
        return [np.log(chances).sum(), np.float32(len(chances))]


ALTERNATIVES = [with_one_array]
