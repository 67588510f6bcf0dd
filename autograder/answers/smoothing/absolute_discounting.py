from collections import Counter
from collections.abc import Callable
from fractions import Fraction

from autograder.answers.spec import edit
from lmlib.words import Context, Word

SEEN = "(followers[word] - discount) / total"
UNSEEN = "discount * T / total / (V - T)"
GUARD = "if word == BOS:"
MUTANTS = [
    edit("seen-not-discounted", SEEN, "followers[word] / total"),
    edit(
        "discount-is-a-share",
        *(SEEN, "followers[word] * (1 - discount) / total"),
        *(UNSEEN, "discount / (V - T)"),
    ),
    edit("unseen-words-discounted", "if word in followers:", "if True:"),
    edit("unseen-words-discounted", UNSEEN, "0.0"),
    edit("freed-miscounted", "discount * T", "discount"),
    edit("freed-miscounted", "discount * T", "discount * total"),
    edit("freed-not-shared", " / (V - T)", ""),
    edit("shared-with-seen-words", "(V - T)", "V"),
    edit(
        "shared-with-seen-words",
        *("(V - T)", "V"),
        *(SEEN, "(followers[word] - discount + discount * T / V) / total"),
    ),
    edit("markers-counted-twice", "len(vocabulary)", "len(vocabulary) + 2"),
    edit("unknown-word-gets-nothing", GUARD, "if word in (BOS, UNK):"),
    edit("start-marker-predicted", GUARD, "if False:"),
    edit("start-marker-predicted", GUARD, "if word == BOS and context in counts:"),
    edit("unseen-context", "if context not in counts:", "if False:"),
    edit("unseen-context", "return 1 / V", "return 0.0"),
    edit(
        "unseen-context",
        *("if context not in counts:", "if False:"),
        *("counts[context], totals[context]", "counts.get(context, {}), totals.get(context, 0)"),
    ),
    edit("every-word-seen", "if T == V:", "if False:"),
    edit("does-not-sum-to-one", SEEN, "(followers[word] - discount) / (total - discount * T)"),
    edit("does-not-sum-to-one", UNSEEN, "discount * T / (V - T)"),
    edit("function-not-returned", "return probability", "return None"),
    edit(
        "changes-argument",
        "T = len(followers)",
        "T = len(+followers)\n        followers.setdefault(word, 0)",
    ),
]


def by_what_is_left_over(
    counts: dict[Context, Counter[Word]], vocabulary: set[Word], discount: float
) -> Callable[[Word, Context], Fraction]:
    def model(w: Word, h: Context) -> Fraction:
        seen = counts.get(h, Counter())
        others = vocabulary - seen.keys()
        cut = Fraction(discount if others else 0)
        kept = {word: (c - cut) / seen.total() for word, c in seen.items()}
        if w in others:
            return Fraction(1 - sum(kept.values()), len(others))
        return kept.get(w, Fraction(0))

    return model


ALTERNATIVES = [by_what_is_left_over]
