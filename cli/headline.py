"""`likeme headline`."""

import click

COMMANDS: tuple[click.Command, ...] = ()
