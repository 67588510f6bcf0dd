"""Copy each student's notebook from a folder into the course. The originals are only read."""

import codecs
import glob
from collections import Counter
from pathlib import Path

from autograder.course.folder import Course
from autograder.grading import statuses
from autograder.grading.statuses import Record, digest
from lmlib.atomic import replacing
from lmlib.errors import UserError
from lmlib.notebooks.cells import ANSWER, cells_by_role
from lmlib.notebooks.reading import answers_most, read_notebook


def collect(course: Course, assignment: str, folder: Path) -> dict[str, Record | None]:
    """Each student found, with the reason if their notebook could not be taken."""
    exercises = list(cells_by_role(course.released_notebook(assignment), ANSWER))
    outcomes: dict[str, Record | None] = {}
    for student, subfolder in _students(folder).items():
        target = course.submitted(assignment, student)
        found = _find(subfolder, exercises)
        if isinstance(found, Path):
            _copy(found, target)
            outcomes[student] = None
            earlier = statuses.load(course, assignment, student)
            if not earlier or earlier.submission != digest(target):
                record = Record("review", "not graded yet", digest(target))
                statuses.save(course, assignment, student, record)
        elif found.status == "missing" and target.exists():
            # An empty folder in a later download does not withdraw an earlier submission.
            outcomes[student] = None
        else:
            statuses.save(course, assignment, student, found)
            outcomes[student] = found
    return outcomes


def _copy(original: Path, target: Path) -> None:
    # nbgrader cannot read past a byte-order mark.
    content = original.read_bytes().removeprefix(codecs.BOM_UTF8)
    if not target.exists() or target.read_bytes() != content:
        with replacing(target) as scratch:
            scratch.write_bytes(content)


def _students(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Unpack it into one subfolder per student.")
    entries = [path for path in sorted(folder.iterdir()) if not _is_litter(path.name)]
    subfolders = [path for path in entries if path.is_dir()]
    loose = [path.name for path in entries if path.suffix.lower() == ".ipynb" and path.is_file()]
    if loose or not subfolders:
        fault = f"{loose[0]} is in no student's subfolder" if loose else "there are no subfolders"
        raise UserError(f"In {folder}, {fault}. Give each student one, named with their id.")
    for path in subfolders:
        if glob.escape(path.name) != path.name:
            raise UserError(f"nbgrader cannot grade an id with * ? or [ in it. Rename {path}.")
    # nbgrader strips ids, and some file systems ignore case.
    name, count = Counter(path.name.strip().casefold() for path in subfolders).most_common(1)[0]
    if count > 1:
        raise UserError(f"{count} subfolders of {folder} read as '{name}'. Rename all but one.")
    return {path.name.strip(): path for path in subfolders}


def _find(folder: Path, exercises: list[str]) -> Path | Record:
    """The one notebook in the folder that answers these exercises, whatever it is called."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        # A link could point at the solutions.
        if path.is_file() and not path.is_symlink()
        if not any(map(_is_litter, path.relative_to(folder).parts))
    ]
    versions: dict[str, Path] = {}
    faults = []
    for path in files:
        if ".ipynb" in path.name.lower():
            try:
                if answers_most(read_notebook(path), exercises):
                    versions.setdefault(digest(path), path)
            except UserError as error:
                faults.append(str(error))
    if faults:
        return Record("review", faults[0])
    if len(versions) > 1:
        names = ", ".join(str(path.relative_to(folder)) for path in versions.values())
        return Record("review", f"Several versions: {names}. Keep one and collect again.")
    if versions:
        return versions.popitem()[1]
    if files:
        return Record("review", f"No notebook of this assignment; found {files[0].name}.")
    return Record("missing", "The folder is empty.")


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
