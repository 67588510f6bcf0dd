"""Small tables that read well in a notebook and in a terminal."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from numbers import Integral, Real

Row = Mapping[str, object]


def format_value(value: object) -> str:
    """Thousands separators, and only the digits that are worth reading."""
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    if isinstance(value, Integral):
        return f"{int(value):,}"
    number = float(value)
    if math.isinf(number):
        return "∞" if number > 0 else "−∞"
    if abs(number) >= 1e12 or 0 < abs(number) < 1e-4:
        return f"{number:.2e}"
    if abs(number) >= 10:
        return f"{number:,.{0 if abs(number) >= 1000 else 1}f}"
    # Zeros after a number that was rounded, or typed, would claim a precision that it lacks.
    short = round(number, 2)
    return f"{short:zg}" if math.isclose(number, short, rel_tol=1e-6) else f"{number:#.3g}"


@dataclass(frozen=True, repr=False)
class Table:
    rows: list[Row]
    caption: str

    def _columns(self) -> dict[str, bool]:
        """Each column's heading, and whether it holds numbers."""
        headings = dict.fromkeys(heading for row in self.rows for heading in row)
        return {h: any(isinstance(row.get(h), Real) for row in self.rows) for h in headings}

    def _cells(self) -> list[list[str]]:
        columns = list(self._columns())
        return [columns, *([format_value(row.get(h)) for h in columns] for row in self.rows)]

    def __repr__(self) -> str:
        cells, numeric = self._cells(), self._columns().values()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = [
            "  ".join(
                text.rjust(width) if right else text.ljust(width)
                for text, width, right in zip(row, widths, numeric, strict=True)
            ).rstrip()
            for row in cells
        ]
        return "\n".join(filter(None, [self.caption, *lines]))

    def _repr_html_(self) -> str:
        sides = ["right" if numeric else "left" for numeric in self._columns().values()]

        def line(tag: str, row: list[str]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{escape(text)}</{tag}>'
                for text, side in zip(row, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        head, *body = self._cells()
        caption = f"<p>{escape(self.caption)}</p>" if self.caption else ""
        # The classes keep MathJax from reading the words between two dollar signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{caption}<table>'
            f"<thead>{line('th', head)}</thead>"
            f"<tbody>{''.join(line('td', row) for row in body)}</tbody></table></div>"
        )


def table(rows: Iterable[Row], caption: str = "") -> Table:
    """A table with a row for each mapping, from column heading to value."""
    return Table(list(rows), caption)
