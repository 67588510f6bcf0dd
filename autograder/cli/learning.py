"""`lmgrade check`, for a self-learner."""

from pathlib import Path
from textwrap import indent

import click


@click.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(notebook: Path) -> None:
    """Score a saved notebook as a TA would, hidden checks included."""
    from autograder.grading.self_check import self_check

    marks, written_points = self_check(notebook)
    width = max(len(mark.exercise) for mark in marks)
    for mark in marks:
        click.echo(f"{mark.exercise:{width}}  {mark.score:g} / {mark.points:g}")
        if mark.score < mark.points:
            click.echo(indent(mark.remarks, "    "))
    score, points = sum(mark.score for mark in marks), sum(mark.points for mark in marks)
    click.echo(f"\nScore: {score:g} / {points:g} automatic points.")
    click.echo(f"The written questions are worth {written_points:g} more, and need a person.")
    if score < points:
        click.echo(
            f"Read the docstrings again for the parts marked ✗, or try: lmkit check {notebook}"
        )
