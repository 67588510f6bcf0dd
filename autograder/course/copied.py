"""Which of the gradebook's dates and penalties were copied from course.toml.

With this, a line taken out of course.toml stops counting, while a date or an extension that a
person set in the formgrader is kept.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.settings import Settings
from lmlib.atomic import write_text
from lmlib.errors import UserError


@dataclass(frozen=True)
class Copied:
    penalties: bool = False
    due: bool = False
    extensions: list[str] = field(default_factory=list)

    def plus(self, settings: Settings) -> "Copied":
        return Copied(
            self.penalties or settings.late is not None,
            self.due or settings.due is not None,
            sorted({*self.extensions, *settings.extensions}),
        )


def load(course: Course, assignment: str) -> Copied:
    path = _path(course, assignment)
    if not path.exists():
        return Copied()
    try:
        return Copied(**json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it and grade again.") from None


def save(course: Course, assignment: str, copied: Copied) -> None:
    if copied != load(course, assignment):
        write_text(_path(course, assignment), json.dumps(asdict(copied), indent=1) + "\n")


def _path(course: Course, assignment: str) -> Path:
    return course.root / "status" / assignment / "lateness" / "copied.json"
