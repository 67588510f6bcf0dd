from collections import Counter

import pytest

from lmlib.corpora import corpus
from lmlib.corpora.catalogue import catalogue
from lmlib.words import UNK

pytestmark = pytest.mark.corpora


@pytest.mark.parametrize("name", catalogue())
def test_tokens_have_the_catalogues_checksum(name):
    assert corpus(name).checksum == catalogue()[name].checksum


@pytest.mark.parametrize(
    ("part", "sentences", "words", "unknown"),
    [
        ("train", 46_175, 929_728, 51_939),
        ("valid", 5_523, 115_661, 9_509),
        ("test", 5_642, 115_803, 9_545),
    ],
)
def test_the_brown_split(part, sentences, words, unknown):
    text = getattr(corpus("brown"), part)
    assert (len(text.sentences), text.word_count) == (sentences, words)
    assert sum(sentence.count(UNK) for sentence in text.sentences) == unknown


def test_browns_vocabulary_and_genres():
    assert len(corpus("brown").vocabulary) == 12_235 + 2
    assert len(set(corpus("brown").all.categories)) == 15


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("reuters", 1_720_901),
        ("state_union", 399_822),
        ("gutenberg", 2_621_613),
        ("movie_reviews", 1_583_820),
    ],
)
def test_word_counts_are_nltks(name, words):
    assert corpus(name).all.word_count == words


def test_sentence_polarity_is_balanced():
    assert Counter(corpus("sentence_polarity").all.categories) == {"neg": 5_331, "pos": 5_331}


def test_words_after_today_the():
    following = Counter(
        sentence[i + 2]
        for sentence in corpus("reuters").all.raw.sentences
        for i in range(len(sentence) - 2)
        if sentence[i : i + 2] == ["today", "the"]
    )
    assert following.total() == 26
    assert dict(following.most_common(3)) == {"company": 4, "bank": 4, "price": 2}
