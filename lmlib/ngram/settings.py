"""The choices that define an n-gram model, checked before any text is read."""

import math
from numbers import Integral

from lmlib.errors import UserError

MAX_ORDER = 50
METHODS = (
    "mle",
    "add-delta",
    "absolute-discounting",
    "katz",
    "kneser-ney",
    "modified-kneser-ney",
)
SINGLE_ORDER_METHODS = ("mle", "add-delta")
"""These use the whole context or nothing: they never turn to a shorter one."""


def check_order(order: int) -> None:
    if not isinstance(order, Integral) or not 1 <= order <= MAX_ORDER:
        raise UserError(
            f"The order must be a whole number from 1 to {MAX_ORDER}, not {order!r}. "
            "Try 3 for a small text or 5 for a large one."
        )


def check_method(method: str, delta: float, discount: float) -> None:
    if method not in METHODS:
        raise UserError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if not 0 < delta < math.inf:
        raise UserError(f"delta must be above 0, not {delta!r}. To add nothing, use method 'mle'.")
    if not 0 < discount <= 1:
        raise UserError(f"discount must be above 0 and at most 1, not {discount!r}. Try 0.75.")


def check_arpa_method(method: str) -> None:
    if method in SINGLE_ORDER_METHODS:
        raise UserError(
            f"An ARPA file describes a model that backs off to shorter contexts, and {method} "
            "does not. Choose another method, such as kneser-ney."
        )
