"""Canvas's gradebook export."""

import re

from autograder.lms.names import letters, listing
from autograder.lms.people import Person, split_name
from autograder.lms.table import Table
from lmlib.errors import UserError

TITLES = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section")
ASSIGNMENT_COLUMN = re.compile(r"(.*)\((\d+)\)\s*", re.S)
TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{32,}")


def is_gradebook(table: Table) -> bool:
    marked = table.columns("SIS Login ID", "SIS User ID") or points_line(table)
    return bool(marked and table.columns("ID") and table.columns("Student", "LastName"))


def points_line(table: Table) -> int | None:
    lines = (line for line, row in table.rows.items() if "pointspossible" in map(letters, row))
    return next(lines, None)


def students(table: Table) -> dict[int, Person]:
    """By line, without the rows of points and posting policy, or the Student View's user."""
    name, last, first, canvas, number, login = (table.column(title) for title in TITLES[:6])
    found = {}
    for line in table.rows:
        user, *ids = (table.cell(line, column) for column in (canvas, login, number))
        if not any((user, *ids)) or (TEST_STUDENTS_LOGIN.fullmatch(ids[0]) and not ids[1]):
            continue
        given, family, full = (_unwrapped(table.cell(line, each)) for each in (first, last, name))
        found[line] = Person(
            ids[0] or ids[1] or user,
            *(split_name(full) if full else (given, family)),
            email=ids[0] if "@" in ids[0] else "",
            canvas=user,
            aliases=[each for each in ids if each],
            from_lms=True,
        )
    return found


def assignment_columns(table: Table, assignment: str, wanted: str | None) -> list[int]:
    """Those that could be meant: by Canvas's id, by the whole title, or else by its words."""
    titled = {
        index: match
        for index, cell in enumerate(table.header)
        if (match := ASSIGNMENT_COLUMN.fullmatch(cell))
    }
    name = letters(wanted or assignment)
    exact = [i for i, match in titled.items() if name in map(letters, (match[0], *match.groups()))]
    if exact:
        return exact
    words = _words(wanted or assignment)
    return [index for index, match in titled.items() if words <= _words(match[1])]


def column_error(table: Table, assignment: str, wanted: str | None, found: list[int]) -> UserError:
    titles = [table.header[index] for index in found] or [
        cell for cell in table.header if ASSIGNMENT_COLUMN.fullmatch(cell)
    ]
    if not titles:
        return UserError(f"{table.name} has no assignments. Make one in Canvas and export again.")
    return UserError(
        f"{len(found) or 'No'} columns of {table.name} match '{wanted or assignment}'. "
        f"Name the assignment, and give --column one of: {listing(titles, 30)}."
    )


def _words(title: str) -> set[str]:
    return {word.lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", title.casefold())}


def _unwrapped(name: str) -> str:
    return name[2:-1] if name.startswith('="') and name.endswith('"') else name
