"""All that a student may see of an autograded notebook, which also holds the hidden checks."""

import builtins
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from autograder.editions.source import HIDDEN_CALL
from lmlib.checks.report import FAIL, PASS
from lmlib.notebooks.cells import HIDDEN, grade_id

MOST_CHARACTERS = 20_000
MOST_REMARKS = 30


@dataclass(frozen=True)
class Remark:
    text: str
    passed: bool | None = None
    """None for a line of explanation."""


@dataclass(frozen=True)
class Answer:
    text: str
    is_code: bool
    left_out: int = 0
    """How many characters were cut from its end."""
    error: str = ""


def answer_in(cell: NotebookNode) -> Answer | None:
    if not is_solution(cell):
        return None
    left_out = max(0, len(cell.source) - MOST_CHARACTERS)
    return Answer(cell.source[:MOST_CHARACTERS], cell.cell_type == "code", left_out, _error(cell))


def remarks_in(check: NotebookNode) -> tuple[Remark, ...]:
    """A plain test prints whatever the answer prints, its inputs perhaps, so it gives no text."""
    lines = _printed(check) if grade_id(check).startswith(HIDDEN) else []
    remarks = [
        Remark(line[1:].strip(), line[0] == PASS) for line in lines if line[0] in (PASS, FAIL)
    ][:MOST_REMARKS]
    # The kit's checker keeps the answer's printing back, so a last plain line is the grader's.
    if lines and lines[-1][0] not in (PASS, FAIL) and HIDDEN_CALL.search(check.source):
        remarks.append(Remark(lines[-1]))
    if not remarks and (error := _error(check)):
        remarks.append(Remark(f"The check stopped with {error}.", passed=False))
    return tuple(remarks)


def _printed(cell: NotebookNode) -> list[str]:
    text = "".join(out.text for out in cell.get("outputs", ()) if out.get("name") == "stdout")
    return [line for line in text.splitlines() if line.strip()]


def _error(cell: NotebookNode) -> str:
    """Only one of Python's own types: an answer can name its exception after the hidden input."""
    for output in cell.get("outputs", ()):
        if output.output_type == "error":
            known = isinstance(getattr(builtins, output.ename, None), type)
            return str(output.ename) if known else "an error"
    return ""
