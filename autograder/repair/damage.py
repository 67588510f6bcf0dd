"""Say what was wrong with a submission's cells. Rebuilding it from the release mends all this."""

from collections import Counter
from itertools import pairwise

from nbformat import NotebookNode
from nbgrader.nbgraderformat import SCHEMA_VERSION
from nbgrader.utils import compute_checksum, is_locked

from autograder.repair.blueprint import Blueprint
from autograder.repair.matching import Cell
from lmlib.notebooks.cells import EXPERIMENT_TAG, grade_id

MOST_NAMED = 3
SKIPPING_TAGS = {EXPERIMENT_TAG, "skip-execution"}


def repairs(cells: list[Cell], blueprint: Blueprint) -> list[str]:
    released = blueprint.cells
    names = {place: name for name, place in blueprint.places.items()}
    graded = [
        (cell, cell.place) for cell in cells if cell.place in names and cell.place is not None
    ]
    counts = Counter(place for _, place in graded)
    marked = [cell for cell, _ in graded if cell.marking.get("grade_id")]
    found = {
        "Restored what was deleted": [place for place in names if not counts[place]],
        "Sorted out what was duplicated": [place for place in counts if counts[place] > 1],
        "Restored what was edited": [
            place
            for cell, place in graded
            if is_locked(released[place]) and counts[place] == 1 and _was_edited(cell)
        ],
        "Put back the cell type": [
            place for cell, place in graded if cell.node.cell_type != released[place].cell_type
        ],
        "Joined what was split": [place for cell, place in graded if cell.was_split],
        "Removed a tag that skips a cell": [place for cell, place in graded if _is_skipped(cell)],
        "Recognised what had lost its metadata": [p for cell, p in graded if cell not in marked],
        "Replaced another edition's metadata": [
            place for cell, place in graded if cell in marked and _is_foreign(cell, released[place])
        ],
    }
    said = [
        f"{what}: {_listed([names[each] for each in where])}."
        for what, where in found.items()
        if where
    ]
    order = [place for _, place in graded if counts[place] == 1]
    if any(first > second for first, second in pairwise(order)):
        said.append("Put the cells back in order.")
    return said


def _listed(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return f"{len(names)} cells" if len(names) > MOST_NAMED else ", ".join(names)


def _was_edited(cell: Cell) -> bool:
    """A cell that still has its own checksum differs only because the release has changed."""
    try:
        return not cell.is_untouched and cell.marking["checksum"] != compute_checksum(cell.node)
    except (KeyError, AttributeError, TypeError, ValueError):
        return not cell.is_untouched


def _is_skipped(cell: Cell) -> bool:
    tags = cell.node.metadata.get("tags") if cell.marking else None
    return isinstance(tags, list) and any(tag in tags for tag in SKIPPING_TAGS)


def _is_foreign(cell: Cell, original: NotebookNode) -> bool:
    return bool(
        cell.marking["grade_id"] != grade_id(original)
        or cell.marking.get("schema_version") != SCHEMA_VERSION
    )
