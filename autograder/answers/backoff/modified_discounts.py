from collections import Counter

import numpy as np

from autograder.answers.spec import edit

DEFINED = "not (N[1] and N[2] and N[3])"
TOO_SMALL = 'ValueError("Some count from 1 to 3 never occurs. Use more text or a fixed discount.")'
POSITIVE = "min(D) <= 0"

MUTANTS = [
    edit("undefined-discount", DEFINED, "False"),
    edit("undefined-discount", DEFINED, "not N[3]"),
    edit("undefined-discount", f"raise {TOO_SMALL}", "return 0.75, 0.75, 0.75"),
    edit("negative-discount", POSITIVE, "False"),
    edit("negative-discount", POSITIVE, "False", "return D", "return [max(d, 0) for d in D]"),
    edit("zero-discount", POSITIVE, "min(D) < 0"),
    edit("no-message", TOO_SMALL, "ValueError"),
    edit("refuses-too-much", "and N[3]", "and N[3] and N[4]"),
    edit("wrong-y", "2 * N[2]", "N[2]"),
    edit("wrong-factor", "(c + 1) * Y", "c * Y"),
    edit(
        "n3-is-three-or-more",
        "    Y = ",
        "    N = Counter({**N, 3: sum(n for c, n in N.items() if c >= 3)})\n    Y = ",
    ),
    edit(
        "n3-is-three-or-more",
        "    Y = ",
        "    N = Counter({**N, 4: sum(n for c, n in N.items() if c >= 4)})\n    Y = ",
    ),
]


def with_arrays(N: Counter[int]) -> object:
    n = np.array([N[c] for c in (1, 2, 3, 4)], dtype=float)
    if n[:3].all():
        discounts = [1, 2, 3] - n[0] / (n[0] + 2 * n[1]) * (n[1:] / n[:3]) * [2, 3, 4]
        if (discounts > 0).all():
            return discounts
    raise ValueError(f"The counts of counts {n} give no usable discounts.")


ALTERNATIVES = [with_arrays]
