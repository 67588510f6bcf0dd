"""Turn a user's text into sentences of words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TextIO

from lmlib.errors import UserError
from lmlib.words import BOS, EOS, Word

_BLOCK_CHARACTERS = 1 << 16
_BYTE_ORDER_MARK = "\ufeff"
_FINAL = frozenset(".!?…。！？｡؟۔।॥։።")
_CLOSING = frozenset(")]}”’»」』）")
_ABBREVIATIONS = "mr|mrs|ms|dr|prof|st|jr|sr|vs"
# Unicode keeps its combining marks in these ranges; searching them alone is ten times as quick.
_MARK_RANGES = (range(0x300, 0x1F000), range(0xE0100, 0xE01F0))


class EmptyText(UserError):
    pass


def _token_pattern(marks: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?:[a-z]\.){{2,}}(?![\w{marks}])       # u.s.
          | (?:{_ABBREVIATIONS})\.
          | [\w{marks}]+ (?: (?:['’-] | (?<=\d)[.,:](?=\d)) [\w{marks}]+ )*  # isn't, e-mail, 5.93
          | \.{{2,}}
          | \S[{marks}\ufe0f]*""",
        re.VERBOSE,
    )


_ASCII_TOKEN = _token_pattern("")


@cache
def _unicode_token() -> re.Pattern[str]:
    # `re` does not count combining marks or joiners as letters, and would cut a word at each.
    characters = map(chr, chain(*_MARK_RANGES))
    marks = "".join(c for c in characters if unicodedata.category(c)[0] == "M")
    return _token_pattern(marks + "\u200c\u200d")


def tokenize(text: str) -> list[Word]:
    """The lower-cased words and punctuation marks of `text`, in any script.

    "isn't", "e-mail", "U.S.", "Dr." and "5.93" are one word each. An accented letter gives the
    same word whether it is written as one character or two.
    """
    if text.isascii():
        return _ASCII_TOKEN.findall(text.lower())
    return _unicode_token().findall(unicodedata.normalize("NFC", text.lower()))


def read_sentences(
    path: Path, *, pretokenized: bool, encoding: str = "utf-8"
) -> Iterator[list[Word]]:
    """The sentences of a text file, read as they are needed. None crosses the end of a line.

    If `pretokenized`, a line is a sentence, split at white space and otherwise unchanged.
    If not, each line is tokenised, and split after sentence-final punctuation.
    """
    empty = True
    for first_number, lines in _blocks(path, encoding):
        if pretokenized:
            _refuse_markers(path, first_number, lines)
            sentences = list(filter(None, map(str.split, lines)))
        else:
            sentences = [s for line in lines for s in _split_sentences(tokenize(line))]
        empty = empty and not sentences
        yield from sentences
    if empty:
        raise _empty(path)


def read_characters(path: Path, *, encoding: str = "utf-8") -> Iterator[list[Word]]:
    """The characters of each line that is not blank, with their case and indentation."""
    lines = (line for _, block in _blocks(path, encoding) for line in block if line.strip())
    if (first := next(lines, None)) is None:
        raise _empty(path)
    for line in chain([first], lines):
        yield split_line(line.rstrip(), "characters")


def split_line(line: str, unit: str = "words") -> list[Word]:
    """The tokens of some text, for a model of "words", "pretokenized" words or "characters"."""
    if unit == "characters":
        return list(unicodedata.normalize("NFC", line))
    return line.split() if unit == "pretokenized" else tokenize(line)


def detokenize(tokens: Iterable[Word], unit: str = "words") -> str:
    """Tokens as text to read: words have spaces between them, but none before a comma or stop."""
    if unit == "characters":
        return "".join(tokens)
    text = " ".join(tokens)
    return text if unit == "pretokenized" else re.sub(r" (?=[.,;:!?)\]])|(?<=[(\[]) ", "", text)


def _empty(path: Path) -> EmptyText:
    return EmptyText(f"{path} is empty. Give a text file with at least one sentence in it.")


def _open(path: Path, encoding: str) -> TextIO:
    try:
        return Path(path).open(encoding=encoding)
    except LookupError:
        raise UserError(
            f"Cannot read {path}: {encoding!r} is not a text encoding. "
            "Give --encoding a name such as utf-8, utf-16 or cp1252."
        ) from None
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Give the path of a readable text file."
        ) from None


def _blocks(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines, each with its first line's number, so that checks cost little per line."""
    number = 1
    with _open(path, encoding) as file:
        try:
            while lines := file.readlines(_BLOCK_CHARACTERS):
                text = "".join(lines)
                if "\0" in text:
                    raise UserError(
                        f"{path} holds NUL bytes, so it is binary or UTF-16. "
                        "Give a plain text file, or pass --encoding utf-16."
                    )
                if _BYTE_ORDER_MARK in text:
                    # Files joined end to end have one at each seam.
                    lines = [line.removeprefix(_BYTE_ORDER_MARK) for line in lines]
                yield number, lines
                number += len(lines)
        except UnicodeError:
            raise UserError(
                f"{path} is not {encoding} text: it is binary, or in another encoding. Give a "
                "plain text file, or name its encoding with --encoding (such as cp1252 or utf-16)."
            ) from None


def _refuse_markers(path: Path, first_number: int, lines: list[str]) -> None:
    text = "".join(lines)
    if BOS not in text and EOS not in text:
        return
    for number, line in enumerate(lines, first_number):
        for marker in (BOS, EOS):
            if marker in line.split():
                raise UserError(
                    f"{path}, line {number}: {marker} is reserved as a sentence marker. "
                    f"Remove every {BOS} and {EOS}; they are added for you."
                )


def _split_sentences(words: list[Word]) -> Iterator[list[Word]]:
    if _FINAL.isdisjoint(words[:-1]):
        if words:
            yield words
        return
    start, ended, quoting = 0, False, False
    for position, word in enumerate(words):
        # Further marks, and the quotes and brackets that close a sentence, stay with it.
        if ended and not (word in _FINAL or word in _CLOSING or (word == '"' and quoting)):
            yield words[start:position]
            start, ended = position, False
        ended = ended or word in _FINAL
        quoting ^= word == '"'
    yield words[start:]
