"""Stop a learner's code that runs too long. Signals would be simpler, but Windows has no alarm."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

TICK_SECONDS = 0.05


class TooSlow(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Time spent importing is not counted: torch loads large parts of itself on first use."""
    learner, done = threading.get_ident(), threading.Event()

    def watch() -> None:
        left = seconds
        while not done.wait(TICK_SECONDS):
            left -= 0 if _is_importing(learner) else TICK_SECONDS
            if left <= 0:
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(learner), ctypes.py_object(TooSlow))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _is_importing(thread: int) -> bool:
    stack = traceback.walk_stack(sys._current_frames()[thread])
    return any(frame.f_code.co_name == "_load_unlocked" for frame, _ in stack)
