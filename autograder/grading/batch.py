"""Autograde submissions one at a time, so that no submission stops the others."""

import glob
from pathlib import Path

from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from tqdm import tqdm

import autograder.hidden
import lmlib.checks
from autograder.course.folder import CONFIG_FILE, SETTINGS_FILE, Course
from autograder.grading import statuses
from autograder.grading.preprocessors import score_of
from autograder.grading.screening import damage
from autograder.grading.statuses import Record, digest
from lmlib.errors import UserError
from lmlib.notebooks.cells import HIDDEN, cells_by_role
from lmlib.notebooks.reading import read_notebook


def grade_assignment(course: Course, assignment: str, *, force: bool = False) -> None:
    """Grade what is new or changed, or all with `force`. Manual marks and comments are kept."""
    released = course.released_notebook(assignment)
    checks = _digest_of_checks(course, assignment)
    everyone = statuses.students(course, assignment)
    for student in tqdm(
        everyone, f"Grading {assignment}", unit="student", leave=False, disable=None
    ):
        submission = digest(course.submitted(assignment, student))
        earlier = statuses.load(course, assignment, student)
        # What `collect` could not take stays as it is, even if an older version is there.
        uncollected = earlier is not None and not earlier.submission
        if uncollected or (earlier == Record("graded", "", submission, checks) and not force):
            continue
        # Written first, so that a crash cannot leave an old score looking current.
        interrupted = Record("review", "Grading was interrupted. Grade again.", submission or "?")
        statuses.save(course, assignment, student, interrupted)
        fault = _grade(course, assignment, student, released)
        record = Record("review" if fault else "graded", fault, submission or "?", checks)
        statuses.save(course, assignment, student, record)


def unscored(graded: NotebookNode) -> str:
    """Why an autograded notebook's score cannot be trusted; empty if it can."""
    for exercise, cell in cells_by_role(graded, HIDDEN).items():
        if score_of(cell, cell.metadata.nbgrader.points) is None:
            errors = [output.ename for output in cell.outputs if output.output_type == "error"]
            return f"The hidden check of {exercise} ended in {errors[0]}. Look at its cell."
    return ""


def _grade(course: Course, assignment: str, student: str, released: NotebookNode) -> str:
    """Returns the reason for a review, if there is one."""
    path = course.submitted(assignment, student)
    if not path.is_file():
        return f"There is no {path.name} in {path.parent}. Use `lmgrade collect`."
    try:
        if fault := damage(read_notebook(path), released):
            return fault
        course.run_converter(
            _ExplainingAutograde, assignment_id=assignment, student_id=glob.escape(student)
        )
    except UserError as error:
        return str(error)
    except (NbGraderException, AttributeError, TypeError):
        return f"nbgrader could not grade it. The cause is in {course.log_file.name}."
    return unscored(read_notebook(course.autograded(assignment, student)))


class _ExplainingAutograde(Autograde):  # type: ignore[misc]
    """nbgrader logs why a submission failed, then raises an error that does not say."""

    kernel_died = False

    def convert_single_notebook(self, notebook_filename: str) -> None:
        try:
            super().convert_single_notebook(notebook_filename)
        except DeadKernelError:
            self.kernel_died = True
            raise

    def start(self) -> None:
        try:
            super().start()
        except NbGraderException:
            if self.kernel_died:
                raise UserError(
                    "The kernel died. Look for exit(), or code that fills memory."
                ) from None
            raise


def _digest_of_checks(course: Course, assignment: str) -> str:
    packages = (autograder.hidden, lmlib.checks)
    code = [path for each in packages for path in sorted(Path(each.__path__[0]).rglob("*.py"))]
    settings = [course.root / name for name in (CONFIG_FILE, SETTINGS_FILE)]
    return digest(course.source(assignment), course.release(assignment), *settings, *code)
