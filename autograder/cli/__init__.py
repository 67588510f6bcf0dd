"""The `lmgrade` command. Subcommands import nbgrader when they run, so `--help` is instant."""

import click

from autograder.cli.authoring import audit, build, run
from lmlib.cli.group import FriendlyGroup


@click.group(cls=FriendlyGroup)
def lmgrade() -> None:
    """Release, grade and maintain the language-modelling course."""


for command in (audit, build, run):
    lmgrade.add_command(command)
