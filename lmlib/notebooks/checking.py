"""Run fresh checks on a saved notebook's answers."""

from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from lmlib.notebooks.cells import ANSWER, CHECK, HIDDEN, cells_by_role, grade_id
from lmlib.notebooks.running import execute


def run_checks(
    notebook: NotebookNode, folder: Path, checks: Mapping[str, str]
) -> dict[str, NotebookNode]:
    """Run each exercise's source in `checks` after its answer, and return those cells, executed.

    The notebook's own check cells are left out, since they may have been edited or deleted.
    """
    fresh = {exercise: new_code_cell(source) for exercise, source in checks.items()}
    answers = cells_by_role(notebook, ANSWER)
    cells = []
    for cell in notebook.cells:
        if not grade_id(cell).startswith((CHECK, HIDDEN)):
            cells.append(cell)
        cells += [check for exercise, check in fresh.items() if answers.get(exercise) is cell]
    notebook.cells = cells + [check for exercise, check in fresh.items() if exercise not in answers]
    execute(notebook, folder, experiments=False)
    return fresh


def answer_errors(notebook: NotebookNode) -> dict[str, str]:
    """The error, such as bad syntax, that each answer cell itself raised when it last ran."""
    return {
        exercise: f"{output.ename}: {output.evalue}"
        for exercise, cell in cells_by_role(notebook, ANSWER).items()
        for output in cell.get("outputs", ())
        if output.output_type == "error"
    }
