"""Change a learner's notebook on disk, keeping a copy of the file as it was."""

import shutil
import time
from collections import Counter
from itertools import count
from pathlib import Path
from uuid import uuid4

import nbformat
from nbformat import NotebookNode

from lmlib.atomic import replacing
from lmlib.errors import UserError
from lmlib.notebooks.cells import ANSWER, cells_by_role, grade_id, is_unanswered
from lmlib.notebooks.reading import (
    answers_most,
    editions,
    identify,
    notebook_bytes,
    parse_notebook,
    read_notebook,
)

BACKUPS = "backups"


class WorkFile:
    """A learner's notebook as it was read, and its blank edition: the kit's, or the one given."""

    def __init__(self, path: Path, edition: Path | None = None) -> None:
        self.path, self.content = path, notebook_bytes(path)
        self.saved = parse_notebook(self.content, path.name)
        if any(map(path.samefile, editions().values())):
            raise UserError(f"{path} is the kit's blank edition. Give your own copy of it.")
        self.edition = read_notebook(edition or editions()[identify(self.saved, path)[0]])
        answers = cells_by_role(self.edition, ANSWER)
        if edition and not (
            answers_most(self.saved, answers) and all(map(is_unanswered, answers.values()))
        ):
            raise UserError(
                f"{edition} is not a blank edition of {path.name}. Give the file as released."
            )

    def write(self, notebook: NotebookNode) -> Path | None:
        """Returns the backup, or None if there was nothing to change."""
        if notebook == self.saved:
            return None
        _mend_ids(notebook)
        backup = self._back_up()
        with replacing(self.path.resolve()) as scratch:
            scratch.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
            shutil.copymode(self.path, scratch)
            if self.path.read_bytes() != self.content:
                raise UserError(f"{self.path.name} was saved just now, so is unchanged. Try again.")
        return backup

    def _back_up(self) -> Path:
        stem = f"{self.path.stem}.{time.strftime('%Y-%m-%d-%H%M%S')}"
        names = (f"{stem}-{n}.ipynb" if n else f"{stem}.ipynb" for n in count())
        folder = self.path.parent / BACKUPS
        backup = next(folder / name for name in names if not (folder / name).exists())
        with replacing(backup) as scratch:
            scratch.write_bytes(self.content)
            shutil.copymode(self.path, scratch)
        return backup


def _mend_ids(notebook: NotebookNode) -> None:
    """Every cell needs an id of its own. Where two share one, the course's cell keeps it."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    uses = Counter(cell.get("id") for cell in notebook.cells)
    for cell in notebook.cells:
        if "id" not in cell or (uses[cell.id] > 1 and cell.id != grade_id(cell)):
            cell.id = uuid4().hex[:8]
