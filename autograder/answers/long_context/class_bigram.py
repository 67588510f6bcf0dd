from collections.abc import Callable

import numpy as np

from autograder.answers.spec import edit
from lmlib.words import BOS, EOS, Context, Sentence, Word

PAIRS = "zip([BOS, *sentence], [*sentence, EOS], strict=True)"

MUTANTS = [
    edit("no-word-step", " * words[word] / members[b]", ""),
    edit("equal-shares", "words[word] / members[b]", "1 / list(word_class.values()).count(b)"),
    edit("share-of-all-tokens", "/ members[b]", "/ words.total()"),
    edit("v-for-k", "len(set(word_class.values()))", "len(word_class)"),
    edit("start-class-counted", "set(word_class.values())", "set(class_of.values())"),
    edit("delta-once", "delta * K", "delta"),
    edit("delta-once", "delta * K", "K"),
    edit("does-not-sum-to-one", "(pairs[a, b] + delta)", "pairs[a, b]"),
    edit("wrong-denominator", "(contexts[a] +", "(members[b] +"),
    edit("context-total-reused", "(contexts[a] +", "(members[a] +"),
    edit("start-has-no-class", "class_of[context[-1]]", "word_class[context[-1]]"),
    edit(
        "no-start-marker",
        "    pairs[class_of[v], class_of[w]] += 1",
        "    pairs[class_of[v], class_of[w]] += v != BOS",
        *("contexts[class_of[v]] += 1", "contexts[class_of[v]] += v != BOS"),
    ),
    edit("no-end-marker", PAIRS, "zip([BOS, *sentence], sentence)"),
    edit("wrong-context-token", "context[-1]", "context[0]"),
    edit(
        "counts-on-every-call",
        "words[word] / members[b]",
        "sum([*s, EOS].count(word) for s in sentences) / members[b]",
    ),
]


def with_matrices(
    sentences: list[Sentence], word_class: dict[Word, str], delta: float
) -> Callable[[Word, Context], object]:
    names = sorted(set(word_class.values()))
    index = {word: names.index(name) for word, name in word_class.items()}
    moves = np.full((len(names) + 1, len(names)), delta, dtype=np.float32)
    emissions = {word: np.zeros(len(names)) for word in word_class}
    for sentence in sentences:
        state = -1
        for word in (*sentence, EOS):
            moves[state, index[word]] += 1
            state = index[word]
            emissions[word][state] += 1
    moves /= moves.sum(axis=1, keepdims=True)
    sizes = np.sum(list(emissions.values()), axis=0)
    return lambda w, h: moves[-1 if h[-1] == BOS else index[h[-1]]] @ (emissions[w] / sizes)


ALTERNATIVES = [with_matrices]
