"""Tell by their content which of a student's files is the notebook to grade."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from autograder.lms.download import Upload
from autograder.lms.entries import CHECKPOINTS
from autograder.lms.names import listing
from autograder.lms.unpacking import File
from lmlib.errors import UserError
from lmlib.notebooks.cells import ANSWER, QUESTION, cells_by_role
from lmlib.notebooks.reading import MOST_MEGABYTES, answers_most, read_notebook

# Canvas renames a student's second hw.ipynb to hw-1.ipynb.
RESUBMITTED = re.compile(r"-\d+(?=(\.\w+)*$)")


class OtherNotebook(UserError):
    """There are sound notebooks, but none of this assignment."""


@dataclass(frozen=True)
class Version:
    file: File
    path: Path
    work: int
    """Equal for copies that differ only in their outputs and metadata."""
    is_blank: bool
    repairs: list[str] = field(default_factory=list)


class Chooser:
    def __init__(self, released: NotebookNode) -> None:
        answers = cells_by_role(released, ANSWER)
        self._exercises = list(answers)
        self._given = {cell.source.strip() for cell in released.cells}
        to_fill = (*answers.values(), *cells_by_role(released, QUESTION).values())
        self._stubs = [cell.source.strip() for cell in to_fill]
        names = "|".join(map(re.escape, answers))
        self._mention = re.compile(rf"(?:{ANSWER}|def |class )(?:{names})\b".encode())

    def choose(self, files: list[File], uploads: list[Upload]) -> Version:
        """Raises a UserError that says why, if a person must choose."""
        checkpoints = [each for each in files if CHECKPOINTS in each.label.split("/")]
        saved = [each for each in files if CHECKPOINTS not in each.label.split("/")]
        versions = [found for file in saved if (found := self._read(file))]
        answered = [each for each in versions if not each.is_blank]
        if not answered:
            self._refuse_checkpoints(checkpoints)
        if not versions:
            raise self._why_none(saved or files)
        latest = _latest(answered, uploads) or versions[:1]
        if len({each.work for each in latest}) > 1:
            names = listing([each.file.label for each in latest])
            raise UserError(f"Several versions: {names}. Keep one and collect again.")
        # Of equal copies, the largest has the outputs that a marker wants to see.
        chosen = max(latest, key=lambda each: each.path.stat().st_size)
        if answered and (blank := [each.file.label for each in versions if each.is_blank]):
            chosen.repairs.append(f"Took {chosen.file.label}, not the unanswered {listing(blank)}.")
        return chosen

    def _read(self, file: File) -> Version | None:
        """None for what is no notebook of this assignment. A damaged one raises."""
        if file.copy is None or file.label.lower().endswith(".py"):
            return None
        if file.copy.stat().st_size > MOST_MEGABYTES * 2**20:
            if not _is_named_notebook(file):
                return None
        else:
            content = file.copy.read_bytes()
            is_notebook = b'"cell_type"' in content or _is_named_notebook(file)
            if not (is_notebook and self._mention.search(content)):
                return None
        notebook = _notebook(file, file.copy)
        try:
            if not answers_most(notebook, self._exercises):
                return None
        except (AttributeError, TypeError):
            raise UserError(f"{file.label} has damaged cell metadata. Ask for it again.") from None
        sources = [cell.source.strip() for cell in notebook.cells]
        code = {cell.source.strip() for cell in notebook.cells if cell.cell_type == "code"}
        untouched = all(sources.count(stub) >= self._stubs.count(stub) for stub in self._stubs)
        is_blank = untouched and code <= self._given | {""}
        return Version(file, file.copy, hash(tuple(filter(None, sources))), is_blank)

    def _refuse_checkpoints(self, checkpoints: list[File]) -> None:
        for file in checkpoints:
            try:
                found = self._read(file)
            except UserError:
                continue
            if found and not found.is_blank:
                raise UserError(
                    f"The only answers are in Jupyter's checkpoint, {file.label}. "
                    "To grade that, move it out of its folder and collect again."
                )

    def _why_none(self, files: list[File]) -> UserError:
        notebooks = [(each, each.copy) for each in files if each.copy and _is_named_notebook(each)]
        for file, path in notebooks:
            _notebook(file, path)
        names = listing([each.label for each in [file for file, _ in notebooks] or files], 4)
        kind = OtherNotebook if notebooks else UserError
        return kind(
            f"No notebook of this assignment; found {names or 'an empty archive'}. "
            "Ask for the .ipynb file."
        )


def _latest(versions: list[Version], uploads: list[Upload]) -> list[Version]:
    """Files uploaded together also have rising ids, so only a resubmitted name shows an order."""
    own = [uploads[each.file.upload] for each in versions]
    if len({RESUBMITTED.sub("", each.entry.parts[0], count=1) for each in own}) > 1:
        return versions
    newest = max((each.attachment for each in own), default=0)
    return [each for each in versions if uploads[each.file.upload].attachment == newest]


def _is_named_notebook(file: File) -> bool:
    return ".ipynb" in file.label.rpartition("/")[2].lower()


def _notebook(file: File, path: Path) -> NotebookNode:
    try:
        return read_notebook(path)
    except UserError as error:
        raise UserError(str(error).replace(path.name, file.label, 1)) from None
    except Exception:
        # nbformat's converters and validator fail in many ways on JSON that is nearly a notebook.
        raise UserError(f"{file.label} is not a sound notebook. Ask for it again.") from None
