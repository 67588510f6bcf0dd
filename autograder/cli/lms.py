"""To and from the LMS: roster, collect, export."""

from pathlib import Path

import click

from autograder.cli.courses import course_argument, open_course, summary
from lmlib.atomic import write_text


@click.command()
@course_argument
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def roster(root: Path, file: Path) -> None:
    """Add the students in FILE to the gradebook."""
    raise click.ClickException("Rosters cannot be read yet.")


@click.command()
@course_argument
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def collect(root: Path, assignment: str, path: Path) -> None:
    """Copy in the submissions from PATH, a folder with one subfolder per student."""
    from autograder.lms.collect import collect as collect_folder

    course = open_course(root)
    (assignment,) = course.assignments([assignment])
    outcomes = collect_folder(course, assignment, path)
    problems = {student: record for student, record in outcomes.items() if record}
    click.echo(f"Collected {len(outcomes) - len(problems)} of {len(outcomes)} for {assignment}.")
    for student, record in problems.items():
        click.echo(f"  {student}: {record.status}. {record.reason}")


@click.command()
@course_argument
@click.option("--format", "layout", type=click.Choice(["csv"]), default="csv", show_default=True)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def export(root: Path, layout: str, out: Path | None) -> None:
    """Print a row for each student and assignment. Only a graded one has a score."""
    from autograder.grading.results import results
    from autograder.lms.export import to_csv

    course = open_course(root)
    rows = results(course, course.assignments())
    if out:
        write_text(out, to_csv(rows))
        click.echo(f"Wrote {len(rows)} rows to {out}.", err=True)
    else:
        click.echo(to_csv(rows), nl=False)
    click.echo(summary(rows), err=True)
