"""The course's corpora: fetched once, split and numbered the same way for everyone."""

from lmlib.corpora.loading import corpus, prepare
from lmlib.corpora.profiles import current_profile
from lmlib.corpora.texts import Corpus, Text

__all__ = ["Corpus", "Text", "corpus", "current_profile", "prepare"]
