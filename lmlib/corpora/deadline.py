"""Give up on a network call that neither answers nor fails."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

STALL_SECONDS = 30
"""How long a download that has started may go without a byte."""


def within(seconds: float, call: Callable[[], T]) -> T:
    """The result of `call`, or TimeoutError.

    A socket's timeout covers neither the name lookup nor the retry at each address, so the call
    runs in a thread that can be left behind. That also lets it use asyncio inside a notebook.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    if not wait([outcome], seconds).done:
        raise TimeoutError(f"no answer in {seconds:g} seconds")
    return outcome.result()
