"""A vectorised n-gram engine: counts, six kinds of smoothing, and ARPA files.

To read it, follow the text: tokens, trie, counts, discounts, smoothing, tables, model.
"""

from lmlib.ngram.counts import NgramCounts
from lmlib.ngram.model import NgramModel
from lmlib.ngram.settings import MAX_ORDER, METHODS
from lmlib.ngram.tables import Step

__all__ = ["MAX_ORDER", "METHODS", "NgramCounts", "NgramModel", "Step"]
