"""The meters behind notebook 04's checks on speed."""

import sys
from collections import Counter
from copy import deepcopy

import pytest

from lmlib.checks.backoff._work import tables_scanned, work_grows_in_step


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (lambda counts: (counts[()]["z"], counts.get(("z",)), len(counts[()])), []),
        (lambda counts: "a" in counts[()].keys(), []),  # noqa: SIM118
        (lambda counts: sum(counts[()].values()), ["a row"]),
        (lambda counts: counts[()].total(), ["a row"]),
        (lambda counts: counts[()].most_common(1), ["a row"]),
        (lambda counts: {**counts[()]}, ["a row"]),
        (lambda counts: set(counts), ["a whole table"]),
        (lambda counts: counts.copy(), ["a whole table"]),
        (lambda counts: counts | {}, ["a whole table"]),
        (deepcopy, ["a row", "a whole table"]),
    ],
)
def test_every_pass_over_a_table_is_seen_and_no_look_up_is(read, expected):
    def answer(word, context, counts, totals):
        return read(counts)

    assert tables_scanned(answer, "a", (), {(): Counter(a=2, b=1)}, {(): 3}) == expected


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (lambda words: [word.upper() for word in sorted(words)], True),
        (lambda words: [a + b for a in words for b in words], False),
        (lambda words: [words.count(word) for word in words], False),
    ],
)
def test_nested_passes_are_seen_even_inside_a_built_in(run, expected):
    tracer = sys.gettrace()
    assert work_grows_in_step(run) is expected
    assert sys.gettrace() is tracer
