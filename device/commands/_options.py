"""The options and arguments that several commands share."""

import json
from pathlib import Path

import click

from device.rules.errors import BadInput
from device.rules.house import HouseRules
from device.settings.load import default_data_dir


def _parse(_context: click.Context, _option: click.Parameter, text: str) -> HouseRules:
    try:
        return HouseRules.parse(json.loads(text))
    except BadInput as error:
        raise click.ClickException(str(error)) from error
    except (ValueError, RecursionError) as error:
        raise click.ClickException(f"--rules must be JSON, such as '{{\"mate\": true}}' ({error}).") from error


rules_option = click.option(
    "--rules", default="{}", metavar="JSON", callback=_parse, help="House rules, such as '{\"mate\": true}'."
)


data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_data_dir,
    help="The folder that the games are kept in.",
)
config_option = click.option("--config", type=click.Path(path_type=Path), metavar="FILE", help="A settings file.")
camera_option = click.option(
    "--camera", metavar="auto|pi|usb:N|browser|virtual|none|FILE|URL", help="Instead of the one in the settings."
)
