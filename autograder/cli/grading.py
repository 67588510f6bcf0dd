"""Grading: grade, accept, gradescope; and the demo of the whole loop."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.courses import course_argument, open_course, summary
from autograder.cli.lms import collect, export
from autograder.cli.teaching import init, release
from lmlib.errors import UserError

if TYPE_CHECKING:
    from autograder.grading.results import Result


@click.command()
@course_argument
@click.argument("assignments", nargs=-1)
@click.option("--force", is_flag=True, help="Regrade even what has not changed.")
def grade(root: Path, assignments: tuple[str, ...], force: bool) -> None:
    """Autograde the collected submissions, and show the results.

    Students' code runs with your own rights, in no sandbox.
    """
    from autograder.grading import statuses
    from autograder.grading.batch import grade_assignment
    from autograder.grading.results import results

    course = open_course(root)
    names = [name for name in course.assignments(assignments) if statuses.students(course, name)]
    if not names:
        raise UserError(f"There is nothing to grade. Run `lmgrade collect {root} ASSIGNMENT PATH`.")
    click.echo("Running students' code with your own rights, in no sandbox.", err=True)
    for name in names:
        grade_assignment(course, name, force=force)
        _show(name, results(course, [name]))


@click.command()
@course_argument
@click.pass_context
def demo(context: click.Context, root: Path) -> None:
    """Run the whole loop in a new folder, on a small generated class."""
    from autograder.demo import write_class

    if root.exists() and any(root.iterdir()):
        raise UserError(
            f"{root} is not empty, and the demo adds made-up students. Name a new folder."
        )

    def step(command: click.Command, shown: str = "", **arguments: object) -> None:
        click.secho(f"\n$ lmgrade {command.name} {root} {shown}".rstrip(), bold=True)
        context.invoke(command, root=root, **arguments)

    step(init, notebooks=())
    step(release, assignments=())
    course, download = open_course(root), root / "demo-submissions"
    assignment = course.assignments()[0]
    write_class(course, assignment, download)
    step(collect, f"{assignment} {download}", assignment=assignment, path=download)
    step(grade, assignments=())
    step(export, f"--out {root / 'grades.csv'}", out=root / "grades.csv")


def _show(assignment: str, rows: list["Result"]) -> None:
    from lmlib.display import table

    def note(row: "Result") -> str:
        if len(row.lost) > 3:
            return f"Lost points in {len(row.lost)} exercises."
        return f"Lost points in {', '.join(row.lost)}." if row.lost else row.reason

    lines = (
        {
            "student": row.student,
            "score": "" if row.score is None else f"{row.score:g} / {row.max_score:g}",
            "status": row.status,
            "note": note(row),
        }
        for row in rows
    )
    click.echo(f"{table(lines, assignment)!r}\n{summary(rows)}")
