"""The ways in which a fetch fails."""

import socket
from urllib.error import URLError

from lmlib.errors import UserError


class SourceError(Exception):
    """One source could not supply the corpora. The message is a short reason."""

    def __init__(self, reason: object) -> None:
        super().__init__(_in_brief(reason))


class FetchError(UserError):
    """No source could supply the corpora."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}. {cure}")
        self.cause = cause


def _in_brief(reason: object) -> str:
    if type(reason) is URLError:
        reason = reason.reason
    # Libraries wrap the reason in several lines; the last is the most specific.
    last = (str(reason).strip().splitlines() or [type(reason).__name__])[-1]
    if isinstance(reason, socket.gaierror) or "failed to lookup address" in last:
        return "its server cannot be reached"
    return last.strip().removeprefix("Caused by: ").rstrip(".")
