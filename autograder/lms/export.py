"""Results as a CSV of their own."""

import csv
import io

from autograder.grading.results import Result
from autograder.lms.cells import as_text

COLUMNS = ("student", "assignment", "score", "max_score", "status")


def to_csv(results: list[Result]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for each in results:
        score = "" if each.score is None else f"{each.score:g}"
        names = map(as_text, (each.student, each.assignment))
        writer.writerow((*names, score, f"{each.max_score:g}", each.status))
    return text.getvalue()


def unmarked_note(results: list[Result]) -> list[str]:
    waiting = [each for each in results if each.unmarked and each.score is not None]
    lines = [f"  {each.student}, {each.assignment}: {', '.join(each.unmarked)}" for each in waiting]
    return ["Written answers still unmarked, which count 0 so far:", *lines] if lines else []
