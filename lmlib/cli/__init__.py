"""The `lmkit` command. Subcommands import what they need when they run, so it starts quickly."""

import click

from lmlib.cli.data import data
from lmlib.cli.group import FriendlyGroup
from lmlib.cli.ngram import ngram
from lmlib.cli.notebooks import check, start


@click.group(cls=FriendlyGroup)
def lmkit() -> None:
    """Take the language-modelling course, and model text of your own."""


lmkit.add_command(start)
lmkit.add_command(check)
lmkit.add_command(data)
lmkit.add_command(ngram)
