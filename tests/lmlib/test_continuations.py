import pytest

from lmlib.ngram.continuations import kneser_ney_row
from lmlib.ngram.counts import NgramCounts
from lmlib.words import BOS, EOS, Context, Word

MENU = [text.split() for text in ["fried rice"] * 3 + ["fried fish", "fresh fish"]]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ((), {"fried": 1, "fresh": 1, "rice": 1, "fish": 2, EOS: 2}),
        (("fried",), {"rice": 1, "fish": 1}),
        ((BOS,), {"fried": 4, "fresh": 1}),
        (("fried", "rice"), {EOS: 3}),
        (("fresh", "rice"), {}),
    ],
)
def test_a_row_holds_the_counts_that_its_order_uses(
    context: Context, expected: dict[Word, int]
) -> None:
    assert kneser_ney_row(NgramCounts(MENU, 3), context) == expected
