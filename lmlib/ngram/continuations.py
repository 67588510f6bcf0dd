"""Look up the counts that a Kneser–Ney model uses, to check its working by hand."""

from collections import Counter

import numpy as np

from lmlib.ngram.counts import NgramCounts
from lmlib.ngram.smoothing import continuation_counts
from lmlib.words import Context, Word


def kneser_ney_row(counts: NgramCounts, context: Context) -> Counter[Word]:
    """c(context, w) for each follower w, in a Kneser–Ney model of the same order as `counts`."""
    n, trie, words = len(context) + 1, counts.trie, list(counts.vocabulary)
    used = continuation_counts(counts, n)
    rows = np.flatnonzero(used)
    ids = [counts.vocabulary.id(word) for word in context]
    rows = rows[(trie.spell(n - 1, trie.contexts(n, rows)) == ids).all(axis=1)]
    followers = [words[each] for each in trie.last_words(n, rows)]
    return Counter(dict(zip(followers, used[rows].tolist(), strict=True)))
