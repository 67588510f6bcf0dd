"""Write a corpus as plain text, for other tools."""

from pathlib import Path

from lmlib.atomic import write_text
from lmlib.corpora.texts import Corpus


def export(corpus: Corpus, folder: Path) -> None:
    """Write train.txt, valid.txt and test.txt: a sentence a line, rare words as UNK."""
    for part, text in {"train": corpus.train, "valid": corpus.valid, "test": corpus.test}.items():
        lines = "".join(" ".join(sentence) + "\n" for sentence in text.sentences)
        write_text(folder / f"{part}.txt", lines)
