"""What the commands that take a COURSE share."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.grading.results import Result

course_argument = click.argument(
    "root", metavar="COURSE", type=click.Path(file_okay=False, path_type=Path)
)


def open_course(root: Path) -> "Course":
    from autograder.course.folder import Course

    return Course(root)


def summary(rows: list["Result"]) -> str:
    counts = Counter(row.status for row in rows)
    line = (
        f"{counts['graded']} graded, {counts['repaired']} repaired, "
        f"{counts['review']} to review, {counts['missing']} missing."
    )
    if unmarked := sum(len(row.unmarked) for row in rows):
        line += f" Written answers to mark in the formgrader: {unmarked}."
    return line
