"""All the text that a large biLM may learn from."""

from lmlib.corpora import corpus
from lmlib.labelled.sets import CORPORA, letters_of
from lmlib.vocabulary import Vocabulary
from lmlib.words import Word

NAMES = ("brown", "reuters", "state_union", "gutenberg", "movie_reviews")
MIN_COUNT = 10

Documents = list[list[list[Word]]]


def all_plain_text() -> tuple[Vocabulary, Documents, Documents, Documents]:
    """A vocabulary and three parts, less every sentence on which some task is evaluated.

    It trains on the training parts of all the untagged corpora but the polarity sentences.
    Validation and test are Brown's.
    """
    brown = corpus("brown")
    texts = [brown.valid, brown.test, *(corpus(n).all for n in CORPORA if n != "brown_tagged")]
    evaluated = {letters_of(sentence) for text in texts for sentence in text.raw.sentences}
    train = [
        [sentence for sentence in document if letters_of(sentence) not in evaluated]
        for name in NAMES
        for document in corpus(name).train.raw
    ]
    vocabulary = Vocabulary.from_sentences((s for each in train for s in each), MIN_COUNT)
    return vocabulary, train, list(brown.valid.raw), list(brown.test.raw)
