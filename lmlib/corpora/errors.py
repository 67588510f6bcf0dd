"""The ways in which a fetch fails."""

from lmlib.errors import UserError


class SourceError(Exception):
    """One source could not supply the corpora. The message is a short reason."""

    def __init__(self, reason: object) -> None:
        # Libraries wrap the reason in several lines; the last is the most specific.
        lines = str(reason).strip().splitlines() or [type(reason).__name__]
        super().__init__(lines[-1].strip().rstrip("."))


class FetchError(UserError):
    """No source could supply the corpora."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}. {cure}")
        self.cause = cause
