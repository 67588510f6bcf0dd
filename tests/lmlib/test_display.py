"""Tables and charts."""

import base64
import math

import pytest

from lmlib import plots, table
from lmlib.display import format_value

HOSTILE = '<b onload="x">$\\frac$ & $'
LABELS = {"title": "A finding", "xlabel": "across", "ylabel": "up"}


@pytest.mark.parametrize(
    ("value", "text"),
    [(12237, "12,237"), (165.81, "165.8"), (0.1538, "0.154"), (-math.inf, "−∞"), (None, "")],
)
def test_numbers_are_shown_to_a_useful_precision(value, text):
    assert format_value(value) == text


def test_table_aligns_numbers_right_and_fills_gaps():
    assert repr(table([{"word": "a", "n": 10}, {"n": 5}])) == "word   n\na     10\n       5"


def test_words_stay_text_in_a_table():
    html = table([{HOSTILE: "<s>"}], HOSTILE)._repr_html_()
    assert "<b " not in html
    assert "&lt;s&gt;" in html


@pytest.mark.parametrize(
    "draw",
    [
        lambda: plots.bars({HOSTILE: 0.25, "never": math.inf}, **LABELS),
        lambda: plots.bars({"one": {HOSTILE: 0.25}, "two": {"b": 1}}, **LABELS),
        lambda: plots.columns([(HOSTILE, 0.25), (HOSTILE, 1)], **LABELS),
        lambda: plots.lines({HOSTILE: {1: 0.25, 9: 1e9}}, logx=True, logy=True, **LABELS),
        lambda: plots.histogram({HOSTILE: [0.25, 1], "b": [2]}, **LABELS),
        lambda: plots.heatmap({HOSTILE: {"a": 0.25}, "b": {"c": 1}}, **LABELS),
    ],
)
def test_chart_is_a_picture_with_its_data_as_alternative_text(draw, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: shown.append(bundle))
    draw()
    (bundle,) = shown
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    alt = bundle["text/html"].partition(' alt="')[2].removesuffix('">')
    assert alt.startswith("A finding.")
    assert "0.250" in alt
    assert not set('<"') & set(alt)
