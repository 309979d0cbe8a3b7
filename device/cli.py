"""The `cargotray` command: finds the subcommand, and turns every refusal into one line on standard error."""

import importlib
import sys

import click

from device.cameras import CameraError
from device.rules.errors import BadInput, IllegalMove
from device.settings.values import SettingsError
from device.storage.failures import StorageError

COMMANDS = ("run", "read", "watch", "replay", "odds", "export", "backup", "restore", "code", "doctor")


class LazyGroup(click.Group):
    """Imports only the command that is asked for, so that `odds` does not wait for OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"device.commands.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (BadInput, CameraError, IllegalMove, SettingsError, StorageError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cargotray")
@click.pass_context
def cargotray(context: click.Context) -> None:
    """A camera over a dice tray that scores Ship, Captain and Crew."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main() -> None:
    try:
        sys.exit(cargotray.main(prog_name="cargotray", standalone_mode=False))
    except click.ClickException as error:
        click.echo(f"cargotray: {' '.join(error.format_message().splitlines())}", err=True)
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(130)
