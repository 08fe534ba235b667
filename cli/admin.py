"""`likeme admin`."""

import click

from engine.app import Engine

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="The admin's port. Default: LIKEME_ADMIN_PORT."
)


def show_password(password: str) -> None:
    click.echo(f"Password: {password}\nIt is not shown again, so keep it.")


def serve_admin(engine: Engine, port: int | None, address: str | None = None) -> None:
    from admin.address import Address
    from admin.password import Password

    settings = engine.settings
    where = Address(address or settings.admin_address, port or settings.admin_port)
    where.require_free()
    password = Password(engine.store)
    click.echo(where.directions())
    if password.is_set():
        click.echo("If you have lost its password, run `likeme admin --reset-password`.")
    else:
        show_password(password.reset())

    from admin.server import serve

    serve(engine, where, password)


@click.command()
@port_option
@click.option("--address", help="Where it listens. Default: LIKEME_ADMIN_ADDRESS, or loopback.")
@click.option(
    "--reset-password", is_flag=True, help="Print a new password, sign everyone out, and exit."
)
@click.pass_obj
def admin(engine: Engine, port: int | None, address: str | None, reset_password: bool) -> None:
    """Run the admin's pages alone. They do queued jobs themselves while no worker runs."""
    from admin.password import Password

    if reset_password:
        show_password(Password(engine.store).reset())
    else:
        serve_admin(engine, port, address)


COMMANDS: tuple[click.Command, ...] = (admin,)
