"""Make the file that the TA uploads to Canvas or Moodle, from the one that they downloaded."""

from collections import defaultdict
from pathlib import Path

from autograder.course.folder import Course
from autograder.grading.results import Result
from autograder.lms import canvas
from autograder.lms.directory import Directory
from autograder.lms.filling import Filler
from autograder.lms.placing import collected
from autograder.lms.roster import read_roster
from lmlib.errors import UserError

WHERE_FROM = {
    "canvas": "the CSV from Grades, Export, in Canvas",
    "moodle": "the assignment's grading worksheet from Moodle",
}


def filled_in(
    course: Course,
    results: list[Result],
    lms: str,
    path: Path,
    *,
    column: str | None = None,
    need_all: bool = False,
) -> tuple[str, list[str]]:
    """The file's text, and notes for the TA. The course is only read."""
    sheet = read_roster(path)
    if lms not in sheet.kind.casefold() or not any(p.from_lms for p in sheet.people.values()):
        raise UserError(f"{path} reads as {sheet.kind}. Give {WHERE_FROM[lms]}.")
    by_assignment = defaultdict(list)
    for each in results:
        by_assignment[each.assignment].append(each)
    if not by_assignment:
        raise UserError("There is nothing to export. Run `lmgrade collect` and `lmgrade grade`.")
    if len(by_assignment) > 1 and (lms == "moodle" or column):
        holder = "--column" if column else "A Moodle worksheet"
        raise UserError(f"{holder} is for one assignment. Name one of {', '.join(by_assignment)}.")
    filler, absent = Filler(sheet, Directory.load(course)), []
    for assignment, rows in by_assignment.items():
        held = collected(course, assignment)
        if lms == "moodle":
            filler.fill_moodle(rows, held)
        elif not filler.fill_canvas(rows, held, column):
            absent.append(assignment)
    if absent and (need_all or len(absent) == len(by_assignment)):
        raise canvas.column_error(sheet.table, absent[0], column, [])
    skipped = [
        f"{name}: not exported, as no column has its title. Use --column." for name in absent
    ]
    return sheet.table.text(), filler.notes + skipped
