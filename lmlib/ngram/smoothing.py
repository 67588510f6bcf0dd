"""Turn counts into probabilities, from the unigrams upward.

Each method gives, at each order, the probability of every seen n-gram and a backoff weight for
every context. A word unseen in a context gets that weight times its probability one order down.
Below the unigrams lies the uniform distribution.
"""

import numpy as np

from lmlib.errors import UserError
from lmlib.model import Floats
from lmlib.ngram.counts import NgramCounts
from lmlib.ngram.discounts import Discounts, amounts_taken, good_turing, modified_kneser_ney
from lmlib.ngram.tables import Rule, Tables
from lmlib.ngram.trie import Ints


def smooth(
    counts: NgramCounts, method: str, delta: float, discount: float, fallback: bool
) -> tuple[Tables, tuple[Discounts, ...]]:
    """The model's tables, and the discounts that were used at each order."""
    size, trie = len(counts.vocabulary), counts.trie
    rules: dict[str, Rule] = {"mle": "single", "add-delta": "single", "katz": "back off"}
    tables = Tables(trie, rules.get(method, "interpolate"), 0.0 if method == "mle" else 1 / size)
    tables.unseen_words = counts.by_row[1] == 0
    discounts: list[Discounts] = []

    for n in range(1, counts.order + 1):
        seen = continuation_counts(counts, n) if "kneser-ney" in method else counts.by_row[n]
        groups = _Contexts(trie.contexts(n), len(trie.keys[n - 1]))
        if tables.rule == "single":
            estimate = add_delta(groups, seen, delta if method == "add-delta" else 0.0, size)
        else:
            discounts.append(_choose_discounts(seen, n, method, discount, fallback))
            taken = amounts_taken(seen, discounts[-1])
            lower = tables.probabilities[n - 1].take(counts.suffixes[n])
            if tables.rule == "back off":
                estimate = back_off(groups, seen, taken, lower, size)
            else:
                estimate = interpolate(groups, seen, taken, lower)
        tables.add_order(*estimate)

    tables.probabilities[1][trie.bos] = 0.0
    return tables, tuple(discounts)


class _Contexts:
    """The n-grams of one order, grouped by their context."""

    def __init__(self, of_ngram: Ints, size: int) -> None:
        self._of_ngram, self._size = of_ngram, size

    def sum(self, per_ngram: Ints | Floats) -> Floats:
        sums = np.bincount(self._of_ngram, per_ngram, minlength=self._size)
        return sums.astype(np.float64, copy=False)

    def spread(self, per_context: Floats) -> Floats:
        return per_context.take(self._of_ngram)


def continuation_counts(counts: NgramCounts, n: int) -> Ints:
    """Kneser–Ney's counts: below the top order, how many distinct words precede each n-gram."""
    raw = counts.by_row[n]
    if n == counts.order:
        return raw
    preceding = np.bincount(counts.suffixes[n + 1], minlength=len(raw))
    # Nothing precedes an n-gram that starts with BOS, so it keeps its raw count.
    np.copyto(preceding, raw, where=preceding == 0)
    return preceding


def add_delta(contexts: _Contexts, counts: Ints, delta: float, size: int) -> tuple[Floats, Floats]:
    """P(w | h) = (c(h w) + δ) / (c(h) + δV). With δ = 0 this is maximum likelihood."""
    totals = contexts.sum(counts) + delta * size
    weights = np.divide(delta * size, totals, out=np.zeros_like(totals), where=totals > 0)
    return (counts + delta) / contexts.spread(totals), weights


def interpolate(
    contexts: _Contexts, counts: Ints, taken: Floats, lower: Floats
) -> tuple[Floats, Floats]:
    """P(w | h) = (c(h w) − D) / c(h) + weight(h) P(w | h′), where the weight is all that D took."""
    totals, freed = contexts.sum(counts), contexts.sum(taken)
    # A context that nothing follows passes everything down.
    empty = totals == 0
    totals[empty] = freed[empty] = 1.0
    # Working in place saves an array the size of the corpus at each step.
    probabilities = contexts.spread(freed)
    probabilities *= lower
    probabilities += counts - taken
    probabilities /= contexts.spread(totals)
    freed /= totals
    return probabilities, freed


def back_off(
    contexts: _Contexts, counts: Ints, taken: Floats, lower: Floats, size: int
) -> tuple[Floats, Floats]:
    """Katz: a seen word keeps its discounted count, and only unseen words share what was taken."""
    seen = counts > 0
    # Where every word was seen there is nobody to give to, so nothing is taken.
    has_unseen = contexts.sum(seen.astype(np.float64)) < size
    taken = taken * contexts.spread(has_unseen.astype(np.float64))
    totals, freed = contexts.sum(counts), contexts.sum(taken)
    # Large counts are not discounted. Where that frees nothing, count one more, unseen, word.
    stuck = has_unseen & (freed == 0)
    totals += stuck
    freed += stuck
    unseen_mass = 1 - contexts.sum(lower * seen)
    weights = np.divide(freed / totals, unseen_mass, out=np.ones_like(totals), where=has_unseen)
    own = (counts - taken) / contexts.spread(totals)
    return np.where(seen, own, contexts.spread(weights) * lower), weights


def _choose_discounts(
    counts: Ints, n: int, method: str, discount: float, fallback: bool
) -> Discounts:
    if method == "katz":
        return good_turing(counts) or (discount,)
    if method != "modified-kneser-ney":
        return (discount,)
    estimated = modified_kneser_ney(counts)
    if estimated or fallback:
        return estimated or (discount,) * 3
    sizes = ", ".join(str(np.count_nonzero(counts == c)) for c in (1, 2, 3, 4))
    cures = "more text, a lower order," if n > 2 else "more varied text"
    raise UserError(
        "The text is too small or too regular to estimate modified Kneser-Ney's discounts for "
        f"{n}-grams (those with counts 1, 2, 3, 4 number {sizes}). "
        f"Use {cures} or the method kneser-ney, whose discount is fixed."
    )
