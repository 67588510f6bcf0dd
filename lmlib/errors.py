"""The one exception that a user is meant to read."""


class UserError(Exception):
    """Something the user can mend. The message is one line: the cause, then the cure."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through our internals.
        return [f"{type(self).__name__}: {self}"]
