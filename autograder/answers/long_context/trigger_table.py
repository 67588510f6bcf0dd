import numpy as np

from autograder.answers.spec import edit
from lmlib.words import Word

WINDOW = "tokens[max(0, i - window) : i]"
SENTENCE = "tokens[max([0] + [j + 1 for j in range(i) if tokens[j] == EOS]) : i][-window:]"

MUTANTS = [
    edit("word-in-own-window", WINDOW, "tokens[max(0, i - window) : i + 1]"),
    edit("word-in-own-window", WINDOW, "tokens[max(0, i + 1 - window) : i + 1]"),
    edit("carried-between-documents", "in documents", "in [sum(documents, [])]"),
    edit("emptied-each-sentence", WINDOW, SENTENCE),
    edit("wrong-size", WINDOW, "tokens[:i]"),
    edit("wrong-size", "i - window", "i - window + 1"),
    edit("wrong-size", "i - window", "i - window - 1"),
    edit("negative-slice", "max(0, i - window)", "i - window"),
    edit("early-positions-dropped", "enumerate(tokens)", "list(enumerate(tokens))[window:]"),
    edit("counted-per-trigger", "+= 1", f"+= max(1, {WINDOW}.count(trigger))"),
    edit("rows-swapped", "trigger in", "trigger not in"),
    edit("columns-swapped", "word == target", "word != target"),
    edit("both-swapped", "[row][column]", "[1 - row][1 - column]"),
    edit("transposed", "[row][column]", "[column][row]"),
    edit("shared-rows", "[[0, 0], [0, 0]]", "[[0, 0]] * 2"),
]


def with_a_countdown(
    documents: list[list[Word]], trigger: Word, target: Word, window: int
) -> object:
    cells = np.zeros(4, dtype=int)
    for document in documents:
        left = 0
        for token in document:
            cells[2 * (left <= 0) + (token != target)] += 1
            left = window if token == trigger else left - 1
    return cells.reshape(2, 2)


ALTERNATIVES = [with_a_countdown]
