import numpy as np

from autograder.answers.spec import edit
from lmlib.words import Word

CACHE = "tokens[max(0, i - size) : i]"
MIX = "(1 - weight) * p + weight * cache.count(word) / len(cache)"
SENTENCE = "tokens[max([0] + [j + 1 for j in range(i) if tokens[j] == EOS]) : i][-size:]"

MUTANTS = [
    edit("word-in-own-cache", CACHE, "tokens[max(0, i + 1 - size) : i + 1]"),
    edit("word-in-own-cache", CACHE, "tokens[max(0, i - size) : i + 1]"),
    edit("carried-between-documents", CACHE, "sum(documents, [])[: len(mixed)][-size:]"),
    edit("emptied-each-sentence", CACHE, SENTENCE),
    edit("empty-cache-keeps-weight", "if cache:", "if True:", "len(cache)", "max(1, len(cache))"),
    edit("miss-keeps-base", "if cache:", "if word in cache:"),
    edit("does-not-sum-to-one", "(1 - weight) * p", "p"),
    edit("divides-by-size", "len(cache)", "size"),
    edit("wrong-size", CACHE, "tokens[:i]"),
    edit("wrong-size", "i - size", "i - size + 1"),
    edit("wrong-size", "i - size", "i - size - 1"),
    edit("negative-slice", "max(0, i - size)", "i - size"),
    edit("presence-only", "cache.count(word)", "(word in cache)"),
    edit("presence-only", CACHE, f"list(set({CACHE}))"),
    edit("weights-swapped", "(1 - weight) * p + weight *", "weight * p + (1 - weight) *"),
    edit("mixes-logs", MIX, "p ** (1 - weight) * (cache.count(word) / len(cache)) ** weight"),
    edit("base-restarts", "base[len(mixed)]", "base[i]"),
]


def with_a_band_matrix(
    documents: list[list[Word]], base: list[float], size: int, weight: float
) -> object:
    tokens = np.concatenate(documents)
    owner = np.repeat(np.arange(len(documents)), list(map(len, documents)))
    age = np.arange(len(tokens))[:, None] - np.arange(len(tokens))
    visible = (age > 0) & (age <= size) & (owner[:, None] == owner)
    held, hits = visible.sum(axis=1), (visible & (tokens[:, None] == tokens)).sum(axis=1)
    shares = np.where(held, hits / np.maximum(held, 1), base)
    return np.average([base, shares], 0, [1 - weight, weight]).astype(np.float32)


ALTERNATIVES = [with_a_band_matrix]
