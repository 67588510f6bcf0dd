"""Make an assignment's student version, and record it in the gradebook."""

from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException

from autograder.course.folder import Course
from autograder.editions.source import HIDDEN_CALL
from lmlib.errors import UserError
from lmlib.notebooks.cells import HIDDEN, cells_by_role
from lmlib.notebooks.reading import read_notebook


def release(course: Course, assignment: str) -> None:
    for exercise, cell in cells_by_role(read_notebook(course.source(assignment)), HIDDEN).items():
        call, points = HIDDEN_CALL.search(cell.source), cell.metadata.nbgrader.points
        if call and float(call[2]) != points:
            raise UserError(
                f"In {assignment}, the hidden check of {exercise} says points={call[2]} but its "
                f"cell is worth {points:g}. Make the two the same."
            )
    try:
        course.run_converter(GenerateAssignment, assignment_id=assignment)
    except NbGraderException:
        raise UserError(
            f"nbgrader could not release {assignment}. Mend the cause at the end of "
            f"{course.log_file}, and release again."
        ) from None
