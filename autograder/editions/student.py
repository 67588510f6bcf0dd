"""The student edition, made by the same steps as `nbgrader generate_assignment`."""

from copy import deepcopy

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearHiddenTests,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

STEPS = (
    LockCells,
    ClearSolutions,
    ClearOutput,
    ClearHiddenTests,
    ComputeChecksums,
    CheckCellMetadata,
)


def student_edition(instructor_edition: NotebookNode) -> NotebookNode:
    notebook = deepcopy(instructor_edition)
    for step in STEPS:
        notebook, _ = step().preprocess(notebook, {})
    return notebook
