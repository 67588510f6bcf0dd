"""Ask a model what comes next, and let it write."""

from collections.abc import Sequence

import numpy as np

from lmlib.errors import UserError
from lmlib.model import LanguageModel
from lmlib.words import EOS, Word


def likely_words(
    model: LanguageModel, history: Sequence[Word], k: int | None = 10
) -> dict[Word, float]:
    """The k likeliest next words with their probabilities; with k=None, all the possible ones."""
    probabilities = model.next_word(_as_words(history))
    possible = np.flatnonzero(probabilities)
    best = possible[np.argsort(-probabilities[possible], kind="stable")[:k]]
    return {model.vocabulary.words[i]: float(probabilities[i]) for i in best}


def sample(
    model: LanguageModel,
    history: Sequence[Word] = (),
    *,
    max_words: int = 60,
    seed: int | None = None,
) -> list[Word]:
    """The words that finish the sentence after `history`, without the end marker."""
    rng = np.random.default_rng(seed)
    tokens = _as_words(history)
    for _ in range(max_words):
        running_total = model.next_word(tokens).cumsum()
        if not running_total[-1] > 0:
            raise UserError(
                f"The model gives every word probability 0 after {' '.join(tokens[-5:])!r}. "
                "Start from words that it has seen, or use a smoothed model."
            )
        drawn = running_total.searchsorted(rng.random() * running_total[-1], side="right")
        if model.vocabulary.words[drawn] == EOS:
            break
        tokens.append(model.vocabulary.words[drawn])
    return tokens[len(history) :]


def _as_words(history: Sequence[Word]) -> list[Word]:
    if isinstance(history, str):
        raise UserError(f"The history is one string. Pass a list of words: {history.split()}.")
    return list(history)
