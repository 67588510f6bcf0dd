"""Each student's standing in each assignment, from the gradebook and the status records."""

from dataclasses import dataclass, field

from nbgrader.api import Gradebook, MissingEntry

from autograder.course.folder import Course
from autograder.course.lateness import Lateness
from autograder.grading import statuses
from autograder.grading.batch import unscored
from autograder.grading.screening import damage
from autograder.grading.statuses import Mistake, Record, Status, digest
from lmlib.errors import UserError
from lmlib.notebooks.cells import ANSWER, HIDDEN, QUESTION, grade_id
from lmlib.notebooks.reading import read_notebook


@dataclass(frozen=True)
class Mark:
    cell: str
    """Its grade_id, such as hidden-ngrams or question-zipf."""
    points: float
    score: float | None
    """None while a written answer waits for a person."""
    comment: str = ""
    """What a person wrote in the formgrader, on this cell or on the answer that it tests."""


@dataclass(frozen=True)
class Result:
    student: str
    assignment: str
    max_score: float
    status: Status
    reason: str = ""
    score: float | None = None
    """After any late penalty. None unless graded or repaired: a failure is not a zero."""
    lost: tuple[str, ...] = ()
    """The exercises that did not get full marks."""
    unmarked: tuple[str, ...] = ()
    """The written answers that are waiting for a person."""
    repairs: tuple[str, ...] = ()
    penalty: float = 0.0
    lateness: str = ""
    """How late it was and what that cost, for the student; empty if on time."""
    marks: tuple[Mark, ...] = ()
    """One for each cell that is worth points, in the notebook's order. Empty without a score."""
    mistakes: dict[str, Mistake] = field(default_factory=dict)


def results(course: Course, assignments: list[str]) -> list[Result]:
    """A row for every student known to the course, in each assignment that has been collected."""
    collected = {name: statuses.students(course, name) for name in course.assignments()}
    with course.gradebook() as gradebook:
        everyone = sorted({s.id for s in gradebook.students}.union(*collected.values()))
        return [
            _result(course, gradebook, assignment, student)
            for assignment in assignments
            if collected[assignment]
            for student in everyone
        ]


def _result(course: Course, gradebook: Gradebook, assignment: str, student: str) -> Result:
    try:
        max_score = gradebook.find_assignment(assignment).max_score
    except MissingEntry:
        raise UserError(f"{assignment} is not in the gradebook. Run `lmgrade release`.") from None
    record = _current_record(course, assignment, student)
    if record.status != "graded":
        return Result(student, assignment, max_score, record.status, record.reason)
    try:
        graded = gradebook.find_submission_notebook(assignment, assignment, student)
    except MissingEntry:
        reason = "It is not in the gradebook. Grade again with --force."
        return Result(student, assignment, max_score, "review", reason)
    grades = {grade.name: grade for grade in graded.grades}
    lateness = Lateness(course, assignment)
    comments = {each.name: each.manual_comment or "" for each in graded.comments}
    marks = tuple(
        Mark(
            name,
            grade.max_score,
            None if grade.auto_score is None and grade.manual_score is None else grade.score,
            comments.get(name) or comments.get(ANSWER + name.removeprefix(HIDDEN), ""),
        )
        for name in map(grade_id, course.released_notebook(assignment).cells)
        if (grade := grades.get(name)) and grade.max_score
    )
    exercises = [name for name in grades if name.startswith(HIDDEN)]
    return Result(
        student,
        assignment,
        max_score,
        "graded",
        score=round(max(0, graded.score - lateness.penalty(graded)), 2),
        penalty=lateness.penalty(graded),
        lateness=lateness.explain(graded),
        marks=marks,
        mistakes=record.mistakes,
        lost=tuple(
            name.removeprefix(HIDDEN)
            for name in sorted(exercises)
            if grades[name].score < grades[name].max_score
        ),
        unmarked=tuple(
            name.removeprefix(QUESTION)
            for name, grade in grades.items()
            if grade.auto_score is None and grade.manual_score is None
        ),
    )


def _current_record(course: Course, assignment: str, student: str) -> Record:
    record = statuses.load(course, assignment, student)
    submitted = course.submitted(assignment, student)
    if record is None and not submitted.parent.exists():
        return Record("missing", "Nothing was collected.")
    if record and (
        not record.submission or (record.checks and record.submission == digest(submitted))
    ):
        return record
    # Not graded by lmgrade in this version, but nbgrader or its formgrader may have done it.
    graded = course.autograded(assignment, student)
    if (
        submitted.exists()
        and graded.exists()
        and graded.stat().st_mtime > submitted.stat().st_mtime
    ):
        try:
            fault = damage(read_notebook(submitted), course.released_notebook(assignment))
            fault = fault or unscored(read_notebook(graded))
        except UserError as error:
            fault = str(error)
        return Record("review" if fault else "graded", fault)
    return Record("review", "Not graded yet. Run `lmgrade grade`.")
