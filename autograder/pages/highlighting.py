"""Split code into runs of one colour. They stay text, so the template escapes them as any other."""

from itertools import groupby
from typing import Any

from pygments.lexers.python import PythonLexer  # type: ignore[import-untyped]
from pygments.token import Token  # type: ignore[import-untyped]

_CLASSES = {
    Token.Comment: "remark",
    Token.String.Doc: "remark",
    Token.String: "string",
    Token.Number: "number",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Function: "defined",
    Token.Name.Class: "defined",
}


def highlighted(code: str) -> list[tuple[str, str]]:
    """Pairs of a CSS class, or "", and the text that takes it."""
    runs = groupby(PythonLexer(ensurenl=False).get_tokens(code), lambda token: _class(token[0]))
    return [(name, "".join(text for _, text in tokens)) for name, tokens in runs]


def _class(kind: Any) -> str:
    while kind and kind not in _CLASSES:
        kind = kind.parent
    return _CLASSES.get(kind, "")
