"""Giving results back: feedback, report."""

import click


@click.command()
def feedback() -> None:
    """Write a page for each student."""


@click.command()
def report() -> None:
    """Write a page about the class."""
