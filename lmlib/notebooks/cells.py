"""How a notebook's cells are marked. Saved notebooks depend on these names."""

from nbformat import NotebookNode

EXPERIMENT_TAG = "experiment"

# The start of nbgrader's `grade_id` for each role.
ANSWER = "answer-"
CHECK = "check-"
HIDDEN = "hidden-"
QUESTION = "question-"
GIVEN = "given-"


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def cells_by_role(notebook: NotebookNode, role: str) -> dict[str, NotebookNode]:
    """The cells of one role in order, by the rest of their id: an exercise's id, for most."""
    return {
        grade_id(cell).removeprefix(role): cell
        for cell in notebook.cells
        if grade_id(cell).startswith(role)
    }


def text_of(cell: NotebookNode) -> str:
    """What a cell printed, and the last line of any error that it raised."""
    return "".join(
        f"{output.ename}: {output.evalue}\n" if output.output_type == "error" else output.text
        for output in cell.get("outputs", ())
        if output.output_type in ("stream", "error")
    ).rstrip()
