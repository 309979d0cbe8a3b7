"""The `--players` option."""

import re

import click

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
