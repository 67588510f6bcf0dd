"""A notebook's exercises, and their answer cells as functions."""

import linecache
from dataclasses import dataclass
from typing import Any

from autograder.editions.source import instructor_edition
from lmlib.checks.attempt import Answer
from lmlib.notebooks.cells import ANSWER, GIVEN, HIDDEN, cells_by_role


@dataclass(frozen=True)
class Exercise:
    id: str
    notebook: str
    points: float
    solution: str
    """The source of the answer cell."""
    given: str
    """The source of the notebook's given cells: imports, type names and supplied code."""

    def define(self, cell: str) -> Answer:
        """Run an answer cell with no other answer in scope, so that none can lean on another."""
        names: dict[str, Any] = {"__name__": "__main__"}
        exec(self.given, names)
        filename = f"<{self.id} {hash(cell):x}>"
        linecache.cache[filename] = (len(cell), None, cell.splitlines(keepends=True), filename)
        exec(compile(cell, filename, "exec"), names)
        answer: Answer = names[self.id]
        return answer


def exercises_of(name: str) -> list[Exercise]:
    notebook = instructor_edition(name)
    given = "\n".join(cell.source for cell in cells_by_role(notebook, GIVEN).values())
    hidden = cells_by_role(notebook, HIDDEN)
    return [
        Exercise(exercise, name, hidden[exercise].metadata.nbgrader.points, cell.source, given)
        for exercise, cell in cells_by_role(notebook, ANSWER).items()
    ]
