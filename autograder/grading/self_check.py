"""A self-learner's score for one saved notebook, with no course folder."""

from dataclasses import dataclass
from pathlib import Path

from autograder.editions.source import instructor_edition
from autograder.grading.preprocessors import score_of
from lmlib.notebooks.cells import HIDDEN, QUESTION, cells_by_role, text_of
from lmlib.notebooks.checking import answer_errors, run_checks
from lmlib.notebooks.reading import identify, read_notebook


@dataclass(frozen=True)
class Mark:
    exercise: str
    score: float
    points: float
    remarks: str


def self_check(path: Path) -> tuple[list[Mark], float]:
    """A mark for each exercise, and the points of the written questions, which get none."""
    saved = read_notebook(path)
    edition = instructor_edition(identify(saved, path)[0])
    hidden = cells_by_role(edition, HIDDEN)
    ran = run_checks(saved, path.parent, {name: cell.source for name, cell in hidden.items()})
    errors = answer_errors(saved)
    marks = []
    for name, cell in ran.items():
        points = hidden[name].metadata.nbgrader.points
        remarks = text_of(cell) + (f"\nIts cell raised {errors[name]}" if name in errors else "")
        marks.append(Mark(name, score_of(cell, points) or 0.0, points, remarks))
    questions = cells_by_role(edition, QUESTION).values()
    return marks, sum(cell.metadata.nbgrader.points for cell in questions)
