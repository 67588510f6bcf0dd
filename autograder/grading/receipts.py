"""What `collect` learnt about a submission that the notebook itself cannot tell."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from autograder.course.folder import Course
from lmlib.atomic import write_text
from lmlib.errors import UserError


@dataclass(frozen=True)
class Receipt:
    original: str = ""
    """Where the notebook was in the download."""
    late: bool = False
    """The LMS called it late, and gave no time. A time is in nbgrader's timestamp.txt."""
    repairs: list[str] = field(default_factory=list)
    """What was mended in taking it, a sentence each."""


def load(course: Course, assignment: str, student: str) -> Receipt:
    path = _path(course, assignment, student)
    if not path.exists():
        return Receipt()
    try:
        return Receipt(**json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it and collect again.") from None


def save(course: Course, assignment: str, student: str, receipt: Receipt) -> None:
    write_text(_path(course, assignment, student), json.dumps(asdict(receipt), indent=1) + "\n")


def _path(course: Course, assignment: str, student: str) -> Path:
    return course.root / "status" / assignment / "receipts" / f"{student}.json"
