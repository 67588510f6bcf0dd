"""Inputs that this notebook's hidden checks share."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from autograder.hidden.inputs import random_text
from lmlib.words import EOS, UNK, Word


def random_document(rng: Random, words: list[Word], sentences: int) -> list[Word]:
    text = random_text(rng, [*words, UNK], sentences)
    return [token for sentence in text for token in (*sentence, EOS)]


@contextmanager
def erased(text: list[list[Word]]) -> Iterator[None]:
    """Hide the text from a trained model. It comes back, or the answer would be blamed for it."""
    kept = text.copy()
    text.clear()
    try:
        yield
    finally:
        text.extend(kept)
