from random import Random

from autograder.hidden.inputs import random_text, random_words
from autograder.hidden.spec import Answer, expect, part
from lmlib.words import EOS, UNK, Word

Text = list[list[Word]]


def oracle(train: Text, text: Text, min_count: int) -> tuple[set[Word], Text]:
    def common(word: Word) -> bool:
        return sum(sentence.count(word) for sentence in train) >= min_count

    kept = set(filter(common, set().union(*train)))
    return kept | {UNK, EOS}, [[w if common(w) else UNK for w in sentence] for sentence in text]


def draw(rng: Random) -> tuple[Text, Text, int]:
    """Training text, other text with words of its own, and a count that one word just reaches."""
    *words, doubled, new = random_words(rng, 16)
    min_count = rng.randint(2, 4)
    train = [*random_text(rng, words, 8), [doubled] * min_count]
    return train, [*random_text(rng, words, 4), [new] * 4, [doubled]], min_count


@part("the vocabulary")
def vocabulary(answer: Answer, rng: Random) -> None:
    arguments = draw(rng)
    expect(answer(*arguments)[0], oracle(*arguments)[0])


@part("the rewritten text")
def rewritten_text(answer: Answer, rng: Random) -> None:
    arguments = draw(rng)
    expect(answer(*arguments)[1], oracle(*arguments)[1])


@part("no rare words, capitals, and empty sentences")
def edges(answer: Answer, rng: Random) -> None:
    words = random_words(rng, 5)
    train = [*random_text(rng, words, 3), [], [words[0].upper(), UNK]]
    expect(answer(train, train, 1), oracle(train, train, 1))
    expect(answer([], train, 1), oracle([], train, 1))
