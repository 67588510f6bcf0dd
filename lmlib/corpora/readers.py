"""Turn each corpus's original files into labelled documents of lower-cased sentences."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from lmlib.corpora.sentences import split_paragraph, words_of
from lmlib.corpora.tokens import Labelled, Tokens
from lmlib.words import Word

Files = Mapping[str, bytes]
"""A corpus's files, by their path inside its folder."""
_Texts = dict[str, str]


@dataclass(frozen=True)
class Reader:
    paths: str
    """A pattern for the files that it needs."""
    encoding: str
    parse: Callable[[_Texts], Iterator[Labelled]]

    def needs(self, path: str) -> bool:
        return re.fullmatch(self.paths, path) is not None

    def read(self, files: Files) -> Tokens:
        texts = {
            path: re.sub(r"\r\n?", "\n", files[path].decode(self.encoding))
            for path in sorted(files)
        }
        return Tokens.from_documents(self.parse(texts))


def _first_categories(listing: str) -> dict[str, str]:
    return {path: first for path, first, *_ in filter(None, map(str.split, listing.splitlines()))}


def _lines(text: str) -> list[list[Word]]:
    return list(filter(None, map(str.split, text.lower().split("\n"))))


def _paragraphs(text: str, separator: str) -> list[list[Word]]:
    return [s for paragraph in re.split(separator, text) for s in split_paragraph(paragraph)]


def _brown(texts: _Texts) -> Iterator[Labelled]:
    genres = _first_categories(texts.pop("cats.txt"))
    for path, text in texts.items():
        yield genres[path], [[word.rsplit("/", 1)[0] for word in line] for line in _lines(text)]


def _reuters(texts: _Texts) -> Iterator[Labelled]:
    topics = _first_categories(texts.pop("cats.txt"))
    for path, text in texts.items():
        # A paragraph's first line is indented more than the rest. The headline has no full stop
        # and opens the first sentence, as in NLTK, so that n-gram counts match published ones.
        yield topics[path], _paragraphs(text, r"\n(?: {5,}|\s*\n)")


def _state_union(texts: _Texts) -> Iterator[Labelled]:
    for path, text in texts.items():
        president = path.removesuffix(".txt").split("-")[1]
        yield president.lower(), _paragraphs(text, r"(?<![a-z,])\s*\n")


def _gutenberg(texts: _Texts) -> Iterator[Labelled]:
    for path, text in texts.items():
        yield path.removesuffix(".txt"), _paragraphs(text, r"\n\s*\n")


def _sentence_polarity(texts: _Texts) -> Iterator[Labelled]:
    for path, text in texts.items():
        for sentence in _lines(text):
            yield path.rpartition(".")[2], [sentence]


def _movie_reviews(texts: _Texts) -> Iterator[Labelled]:
    for path, text in texts.items():
        yield path.partition("/")[0], list(filter(None, map(words_of, text.split("\n"))))


READERS = {
    "brown": Reader(r"c[a-z]\d\d|cats\.txt", "ascii", _brown),
    "reuters": Reader(r"(training|test)/\d+|cats\.txt", "iso-8859-2", _reuters),
    "state_union": Reader(r"\d{4}-.*\.txt", "iso-8859-2", _state_union),
    "gutenberg": Reader(r"\w.*\.txt", "latin-1", _gutenberg),
    "sentence_polarity": Reader(r"rt-polarity\.(neg|pos)", "utf-8", _sentence_polarity),
    "movie_reviews": Reader(r"(neg|pos)/\w.*\.txt", "ascii", _movie_reviews),
}


def locate(path: str) -> tuple[str, str] | None:
    """Split "corpus/path/inside" in two, if it is a file that one of the readers needs."""
    name, _, inside = path.partition("/")
    return (name, inside) if name in READERS and READERS[name].needs(inside) else None
