import numpy as np

from autograder.answers.spec import edit, rewrite

PERPLEXITY = "math.exp(-log_probability / len(rows))"

MUTANTS = [
    edit("mixes-logs", "math.log(mixture)", "sum(w * math.log(p) for w, p in zip(weights, row))"),
    edit(
        "mixes-logs",
        *("weight * p for", "weight * math.log(p) for"),
        *("math.log(mixture)", "mixture"),
    ),
    edit("responsibility-ignores-weights", "part / mixture", "row[k] / sum(row)"),
    edit("responsibility-ignores-weights", "part / mixture", "row[k] / mixture"),
    edit(
        "normalised-at-the-end", "part / mixture", "part", "each / len(rows)", "each / sum(credit)"
    ),
    edit("winner-takes-all", "part / mixture", "k == parts.index(max(parts))"),
    edit("weights-not-averaged", "each / len(rows)", "each"),
    edit("weights-not-averaged", "each / len(rows)", "each / len(weights)"),
    edit("not-a-perplexity", PERPLEXITY, "log_probability"),
    edit("not-a-perplexity", PERPLEXITY, "-log_probability / len(rows)"),
    edit("not-a-perplexity", "math.log(", "math.log2("),
    rewrite(
        "perplexity-after-the-step",
        """
        def mix(row, weights):
            return sum(w * p for w, p in zip(weights, row))
        new = [
            sum(w * row[k] / mix(row, weights) for row in rows) / len(rows)
            for k, w in enumerate(weights)
        ]
        return math.exp(-sum(math.log(mix(row, new)) for row in rows) / len(rows)), new
        """,
    ),
    edit(
        "underflow",
        *("= 0.0, [0.0]", "= 1.0, [0.0]"),
        *("+= math.log(mixture)", "*= mixture"),
        *(PERPLEXITY, "log_probability ** (-1 / len(rows))"),
    ),
]


def with_arrays(rows: list[list[float]], weights: list[float]) -> object:
    joint = np.array(rows) * weights
    mixed = joint.sum(axis=1, keepdims=True)
    return np.exp(-np.log(mixed).mean()), (joint / mixed).mean(axis=0)


ALTERNATIVES = [with_arrays]
