import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmlib.checks.values import difference, plain, show

scalars = st.none() | st.integers(-9, 9) | st.floats() | st.text(max_size=3)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner)
        | st.frozensets(st.text(max_size=2), max_size=3)
        | st.dictionaries(st.tuples(st.text(max_size=2)), inner, max_size=3)
    ),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        (1 / 3, np.float32(1 / 3)),
        (0.25, Fraction(1, 4)),
        ([1, 2], np.array([1.0, 2.0])),
        ([(1, "a")], iter([[1, "a"]])),
        ({("a",): {"b": 2}}, {("a",): Counter("bb")}),
        ({"a"}, {"a": 1}.keys()),
        (-math.inf, np.float64("-inf")),
    ],
)
def test_types_do_not_matter(expected, got):
    assert difference(plain(expected), plain(got)) is None


@pytest.mark.parametrize(
    ("expected", "got", "message"),
    [
        ({"a": [1, 2]}, {"a": [1, 3]}, "at ['a'][1], expected 2 but got 3"),
        ({("a",): 1}, {"a": 1}, "('a',) is missing, and 'a' should not be there"),
        ([1], [1, 1], "the length should be 1, not 2"),
        ({"a"}, ["a"], "expected a set but got a sequence"),
        (0.5, math.nan, "expected 0.5 but got nan"),
        (0.5, 0.501, "expected 0.5 but got 0.501"),
        (1, "1", "expected a number but got a string"),
    ],
)
def test_the_first_difference_is_pointed_out(expected, got, message):
    assert difference(plain(expected), plain(got)) == message


def test_an_integer_too_large_for_a_float_is_just_wrong():
    assert difference(0.5, 10**400)


@given(values)
def test_what_is_shown_reads_back_as_the_same_value(value):
    read_back = eval(show(plain(value), digits=17), {"inf": math.inf, "nan": math.nan})
    assert difference(plain(value), plain(read_back)) is None
