"""Cut the corpora's plain English text into sentences, by rules that need no trained model."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lmlib.words import Word

# NLTK's rule for these corpora, so that counts agree with published ones. It is spelt out here
# because the checksums must not change with NLTK's version.
_TOKEN = re.compile(r"\w+|[^\w\s]+")
# Cuts are made only at white space, so they never change a token, and never fall inside "5.93".
_POSSIBLE_END = re.compile(r"""(?<!\S)(\S*?)([.!?]+)["')\]>]*\s+(?=["'(\[<&_]*[A-Z]|&lt;)""")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_ABBREVIATION = re.compile(
    "mr|mrs|ms|messrs|dr|prof|rev|sen|rep|gov|gen|col|capt|lt|sgt|st|ste|mt|ft|jr|sr|vs|v"
    "|co|corp|inc|ltd|bros|cie|pty|jan|feb|aug|sept|oct|nov|dec",
    re.IGNORECASE,
)
# After "U.S." or "Inc." a capital proves nothing, but these words do begin sentences.
_OPENER = re.compile(r"""["'(]*(?:The|It|He|She|They|We|This|That|But|In|However|There)\b""")


def words_of(text: str) -> list[Word]:
    return _TOKEN.findall(text.lower())


def split_paragraph(paragraph: str) -> Iterator[list[Word]]:
    cuts = [match.end() for match in _POSSIBLE_END.finditer(paragraph) if _ends_sentence(match)]
    for start, end in pairwise([0, *cuts, len(paragraph)]):
        if words := words_of(paragraph[start:end]):
            yield words


def _ends_sentence(match: re.Match[str]) -> bool:
    before, marks = match.groups()
    word = re.split(r"[^\w.]", before)[-1]
    if marks == "." and (_INITIALS.fullmatch(word) or _ABBREVIATION.fullmatch(word)):
        return bool(_OPENER.match(match.string, match.end()))
    return True
