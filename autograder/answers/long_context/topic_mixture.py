from collections import Counter

import numpy as np

from autograder.answers.spec import edit
from lmlib.words import Word

MUTANTS = [
    edit("no-prior", "math.log(prior) + ", ""),
    edit("prior-not-logged", "math.log(prior)", "prior"),
    edit("history-ignored", "zip(posterior,", "zip(priors,"),
    edit("not-normalised", "each / sum(scaled)", "each"),
    edit("not-normalised", "each / sum(scaled) for each in scaled", "math.exp(s) for s in logs"),
    edit("best-topic-only", "math.exp(each - max(logs))", "each == max(logs)"),
    edit("underflow", "each - max(logs)", "each"),
    edit("subtracts-smallest", "max(logs)", "min(logs)"),
    # NumPy's exp overflows to infinity, where math's raises an error.
    edit(
        "subtracts-smallest",
        "math.exp(each - max(logs))",
        "math.exp(each - min(logs)) if each - min(logs) < 709 else math.inf",
    ),
    edit("last-word-only", "in history", "in history[-1:]"),
    edit("repeats-ignored", "in history", "in set(history)"),
    edit(
        "mixes-logs",
        *("sum(belief * topic[w] for", "math.prod(topic[w] ** belief for"),
    ),
]


def with_counts_and_logaddexp(
    history: list[Word], topics: list[dict[Word, float]], priors: list[float]
) -> object:
    words = sorted(topics[0])
    matrix = np.array([[topic[word] for word in words] for topic in topics])
    counts = Counter(history)
    scores = np.log(priors) + np.log(matrix) @ [counts[word] for word in words]
    return Counter(
        dict(zip(words, np.exp(scores - np.logaddexp.reduce(scores)) @ matrix, strict=True))
    )


ALTERNATIVES = [with_counts_and_logaddexp]
