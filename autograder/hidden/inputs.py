"""Random words, text and models for hidden checks to draw on."""

from random import Random
from string import ascii_lowercase

from lmlib.words import Word


def random_words(rng: Random, count: int) -> list[Word]:
    """Distinct made-up words, so that no answer can know them in advance."""
    words: dict[Word, None] = {}
    while len(words) < count:
        words["".join(rng.choices(ascii_lowercase, k=rng.randint(2, 5)))] = None
    return list(words)


def random_sentence(rng: Random, words: list[Word], least: int = 1, most: int = 8) -> list[Word]:
    """Earlier words are commoner, as in Zipf's law."""
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return rng.choices(words, weights, k=rng.randint(least, most))


def random_text(rng: Random, words: list[Word], sentences: int) -> list[list[Word]]:
    return [random_sentence(rng, words) for _ in range(sentences)]


def random_distribution(rng: Random, words: list[Word]) -> dict[Word, float]:
    """Uneven probabilities, none near zero."""
    weights = [0.1 + rng.random() ** 2 for _ in words]
    total = sum(weights)
    return {word: weight / total for word, weight in zip(words, weights, strict=True)}
