"""The names and markers that the whole course shares."""

from collections.abc import Sequence

Word = str
Sentence = Sequence[Word]
"""Words only: no start or end marker."""
Document = Sequence[Sentence]
Context = tuple[Word, ...]
"""The tokens just before a word, oldest first. It starts with BOS if it reaches that far."""

BOS = "<s>"
EOS = "</s>"
UNK = "<unk>"
