"""The options and arguments that several commands share."""

import json
import re
from pathlib import Path

import click

from device.rules.errors import BadInput
from device.rules.house import HouseRules
from device.settings.load import default_data_dir

_SEPARATORS = re.compile(r"[,;\n\t\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}\N{IDEOGRAPHIC COMMA}]")


def _split(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    names = [name.strip() for text in texts for name in _SEPARATORS.split(text) if name.strip()]
    if texts and not names:
        raise click.BadParameter('give at least one name, as in "Ann,Bo".')
    return names


def say_who_plays(names: list[str], as_json: bool) -> None:
    """A space may be part of a name or a forgotten comma, and only the person who typed it can tell."""
    click.echo(f"{len(names)} player{'s' * (len(names) > 1)}: {', '.join(names)}", err=as_json)


players_option = click.option(
    "--players",
    multiple=True,
    metavar="A,B",
    callback=_split,
    help="Who plays, in order, with commas or semicolons between. May be repeated. Leave it out for a recording.",
)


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
