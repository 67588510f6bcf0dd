"""Results as CSV."""

import csv
import io

from autograder.grading.results import Result

COLUMNS = ("student", "assignment", "score", "max_score", "status")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(results: list[Result]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for each in results:
        score = "" if each.score is None else f"{each.score:g}"
        names = map(_as_text, (each.student, each.assignment))
        writer.writerow((*names, score, f"{each.max_score:g}", each.status))
    return text.getvalue()


def _as_text(value: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the value as a formula."""
    return f"'{value}" if value.startswith(FORMULA_STARTS) else value
