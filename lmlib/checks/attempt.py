"""Run a learner's code under watch: for time, output, changed arguments and forbidden calls."""

import ctypes
import inspect
import io
import pkgutil
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import FrameType
from typing import Any, NamedTuple

from lmlib.checks.values import plain

Answer = Callable[..., Any]
KEPT_CHARACTERS = 600


class TooSlow(BaseException):
    """Not an Exception, so that a learner's `except Exception` lets it through."""


class Change(NamedTuple):
    argument: str
    before: Any
    after: Any


@dataclass
class Attempt:
    value: Any = None
    error: BaseException | None = None
    error_line: str = ""
    printed: str = ""
    changed_argument: Change | None = None
    forbidden_call: str = ""


def attempt(
    trial: Callable[[Answer], Any], answer: Answer, seconds: float, forbidden: Sequence[str] = ()
) -> Attempt:
    """Call `trial(answer)` and record what happened. Only Ctrl-C gets out."""
    result = Attempt()
    output = _Head()
    arguments: dict[int, tuple[int | str, Any, Any]] = {}
    called: set[str] = set()

    def watched(*args: Any, **kwargs: Any) -> Any:
        passed: list[tuple[int | str, Any]] = [*enumerate(args), *kwargs.items()]
        for place, argument in passed:
            if id(argument) not in arguments:
                arguments[id(argument)] = (place, argument, _snapshot(argument))
        return answer(*args, **kwargs)

    try:
        with (
            redirect_stdout(output),
            redirect_stderr(output),
            warnings.catch_warnings(action="default"),
            _time_limit(seconds),
            _recording_calls(called if forbidden else None),
        ):
            result.value = plain(trial(watched))
    except (Exception, SystemExit, TooSlow) as error:
        result.error = error
        result.error_line = _line_in(answer, error)
    result.printed = output.getvalue()
    for place, argument, before in arguments.values():
        if (after := _snapshot(argument)) != before:
            result.changed_argument = Change(_parameter(answer, place), before, after)
    result.forbidden_call = next((name for name in forbidden if _among(name, called)), "")
    return result


class _Head(io.StringIO):
    """Keeps the start of what is written, so that a print in an endless loop costs no memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, KEPT_CHARACTERS - self.tell())])
        return len(text)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    # Signals would be simpler, but Windows has no alarm.
    learner = ctypes.c_ulong(threading.get_ident())
    timer = threading.Timer(
        seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, (learner, ctypes.py_object(TooSlow))
    )
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


@contextmanager
def _recording_calls(called: set[str] | None) -> Iterator[None]:
    """Watching calls, not reading source, sees through aliases and ignores comments."""
    if called is None:
        yield
        return

    def record(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and frame.f_code.co_name != "<module>":
            called.add(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}.")

    previous = sys.getprofile()
    sys.setprofile(record)
    try:
        yield
    finally:
        sys.setprofile(previous)


def _among(name: str, called: set[str]) -> bool:
    package = name.partition(".")[0]
    if not any(call.startswith(f"{package}.") for call in called):
        return False
    target = pkgutil.resolve_name(name)
    home = name if inspect.ismodule(target) else f"{target.__module__}.{target.__qualname__}"
    return any(call.startswith(f"{home}.") for call in called)


def _snapshot(value: Any) -> Any:
    if isinstance(value, dict):
        # dict.items, so that a check's own dict that counts its readers does not count this.
        return {key: _snapshot(item) for key, item in dict.items(value)}
    if isinstance(value, list | tuple):
        items = [_snapshot(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, set):
        return frozenset(value)
    return repr(value.tolist()) if hasattr(value, "tolist") else value


def _parameter(answer: Answer, place: int | str) -> str:
    if isinstance(place, str):
        return place
    names = list(inspect.signature(answer).parameters)
    return names[min(place, len(names) - 1)]


def _line_in(answer: Answer, error: BaseException) -> str:
    """The last line of the learner's own cell that ran."""
    code = getattr(inspect.unwrap(answer), "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if code and frame.filename == code.co_filename]
    return (own[-1].line or "") if own else ""
