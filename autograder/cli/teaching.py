"""Setting work: init, add, release."""

from pathlib import Path

import click

from autograder.cli.authoring import chosen_notebooks
from autograder.cli.courses import course_argument, open_course


@click.command()
@course_argument
@click.argument("notebooks", nargs=-1)
def init(root: Path, notebooks: tuple[str, ...]) -> None:
    """Make an nbgrader course folder, with an assignment for each notebook, or those named."""
    from autograder.course.folder import Course

    course = Course.create(root, chosen_notebooks(notebooks))
    click.echo(f"{root} has the assignments {', '.join(course.assignments())}.")
    click.echo("Keep it from students: it holds the solutions and the secret seed.")


@click.command()
@course_argument
@click.argument("assignments", nargs=-1)
def release(root: Path, assignments: tuple[str, ...]) -> None:
    """Write the student versions to release/, and build the student kit."""
    from autograder.course.kit import build_kit
    from autograder.course.release import release as release_one

    course = open_course(root)
    for assignment in course.assignments(assignments):
        release_one(course, assignment)
        click.echo(f"Released {assignment}.")
    click.echo(f"Give students {root / build_kit(course).name}.")


@click.command()
def add() -> None:
    """Add an exercise of your own to an assignment."""
