"""The `lmkit` command. Subcommands import what they need when they run, so it starts quickly."""

import click

from lmlib.cli.group import FriendlyGroup


@click.group(cls=FriendlyGroup)
def lmkit() -> None:
    """Take the language-modelling course, and model text of your own."""
