"""Fill the scores into the CSV that the TA downloaded from Canvas or Moodle."""

from collections.abc import Mapping

from autograder.grading.receipts import Receipt
from autograder.grading.results import Result
from autograder.lms import canvas, moodle
from autograder.lms.attribution import results_by_owner
from autograder.lms.cells import decimal_mark, disarmed, read_maximum, read_number
from autograder.lms.directory import Directory
from autograder.lms.merging import merge
from autograder.lms.names import listing, printable
from autograder.lms.roster import Roster
from lmlib.errors import UserError

NO_RESULT = "matched to no student of the course"
KEPT = {"EX": "excused", "N/A": "not assigned, or still anonymous"}


class Filler:
    """Changes `sheet.table`, and `directory` in memory, and gathers notes for the TA."""

    def __init__(self, sheet: Roster, directory: Directory) -> None:
        self.table = sheet.table
        self._directory, self._participants = directory, set(sheet.dates)
        self._keys, self.notes = merge(directory, sheet.people)
        self._filled: set[int] = set()

    def fill_canvas(
        self, results: list[Result], held: Mapping[str, Receipt], title: str | None = None
    ) -> bool:
        """For one assignment. False, with nothing changed, if it has no column."""
        table, assignment = self.table, results[0].assignment
        found = canvas.assignment_columns(table, assignment, title)
        if not found:
            return False
        if len(found) > 1 or found[0] in self._filled:
            raise canvas.column_error(table, assignment, title, found)
        if (line := canvas.points_line(table)) is None:
            raise UserError(f"{table.name} has no row of Points Possible. Export it again.")
        mark = decimal_mark([cell for row in table.rows.values() for cell in row[found[0] :]])
        maxima = dict.fromkeys(self._keys, table.cell(line, found[0]))
        self._fill(results, held, found[0], maxima, mark)
        # The teacher's own notes follow the section, and are uploaded too.
        self._disarm(last=table.column("Section"))
        return True

    def fill_moodle(self, results: list[Result], held: Mapping[str, Receipt]) -> None:
        table, layout = self.table, moodle.layout_of(self.table)
        if layout is None or layout.maximum is None:
            raise UserError(
                f"{table.name} has no maximum grade. Grade the assignment in points, not on a "
                "scale, and download the worksheet again."
            )
        sent = {each.sender[1] for each in held.values() if each.sender[:1] == ["moodle"]}
        if sent and sent.isdisjoint(self._participants):
            raise UserError(
                f"{table.name} has none of the participants in {results[0].assignment}. "
                "Download that assignment's own worksheet."
            )
        maxima = {line: table.cell(line, layout.maximum) for line in self._keys}
        mark = decimal_mark([*maxima.values(), *table.cells(layout.grade)])
        column = table.column("Grade can be changed")
        locked = {line for line in self._keys if table.cell(line, column).casefold() == "no"}
        self._fill(results, held, layout.grade, maxima, mark, locked)
        # The teacher's feedback comes last, and is uploaded too.
        self._disarm(last=len(table.header) - 2)

    def _fill(
        self,
        results: list[Result],
        held: Mapping[str, Receipt],
        column: int,
        maxima: dict[int, str],
        mark: str,
        locked: set[int] | None = None,
    ) -> None:
        title = self.table.header[column]
        scored, by_name = results_by_owner(self._directory, results, held)
        place = f"{self.table.name}, '{title}'"
        filled, lines, scales = 0, [], set()
        for line, key in self._keys.items():
            cell, result = self.table.cell(line, column), scored.get(key)
            why = KEPT.get(cell.upper()) or ("locked in Moodle" if line in (locked or ()) else "")
            if why or result is None or result.score is None:
                why = why or (f"{result.status}. {result.reason}" if result else NO_RESULT)
                left = f"left at {printable(cell)}" if cell else "left empty"
                lines.append(f"  {key}: {left}: {why.rstrip('. ')}.")
                continue
            maximum = read_maximum(maxima[line], place)
            score = result.score * maximum / result.max_score if result.max_score else 0.0
            if maximum != result.max_score:
                scales.add(f"  Scaled from {result.max_score:g} points to {maximum:g}.")
            self.table.rows[line][column] = new = f"{score:.2f}".replace(".", mark)
            filled += 1
            if cell and read_number(cell) != read_number(new):
                lines.append(f"  {key}: {new} replaces {printable(cell)}.")
            if score > maximum and locked is not None:
                lines.append(f"  {key}: Moodle will skip {new}, which is over the maximum.")
        absent = set(scored) - set(self._keys.values())
        if strays := sorted(key for key in absent if scored[key].status != "missing"):
            lines.append(f"  Handed in, but matched to no row: {listing(strays, 1000)}.")
        if by_name:
            lines.append(f"  Matched by name alone: {listing(by_name)}.")
        self._filled.add(column)
        heading = f"{results[0].assignment}: filled {filled} of {len(self._keys)} under '{title}'."
        self.notes += [heading, *sorted(scales), *lines]

    def _disarm(self, last: int | None) -> None:
        """Both systems match rows by an id, which this never changes."""
        for row in self.table.rows.values():
            for index, cell in enumerate(row):
                if last is None or index <= last or cell.lstrip().startswith("="):
                    row[index] = disarmed(cell)
