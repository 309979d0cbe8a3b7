"""The `--rules` option."""

import json

import click

from device.rules import BadInput, HouseRules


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
