"""`cargotray replay`: plays a filmed game, or a recording, through the same pipeline as the live tray."""

import json
import math
import re
from dataclasses import asdict
from pathlib import Path

import click
from click.core import ParameterSource

from device.commands._film import frames_of, numbers, tray_option
from device.commands._options import rules_option
from device.commands._playback import Note, Rest, play_film, read_note
from device.rules.house import HouseRules
from device.scoreboard.state import game_state
from vision.frame import Outline

_SEPARATORS = re.compile(r"[,;\n\t\N{FULLWIDTH COMMA}\N{FULLWIDTH SEMICOLON}\N{IDEOGRAPHIC COMMA}]")


def _split(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    names = [name.strip() for text in texts for name in _SEPARATORS.split(text) if name.strip()]
    if texts and not names:
        raise click.BadParameter('give at least one name, as in "Ann,Bo".')
    return names


@click.command()
@click.argument("video")
@click.option(
    "--players",
    multiple=True,
    metavar="A,B",
    callback=_split,
    help="Who plays, in order, with commas or semicolons between. May be repeated. Leave it out for a recording.",
)
@rules_option
@tray_option
@click.option("--stand-at", metavar="S,S", callback=numbers, help="When Stand was pressed, in seconds of the video.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def replay(
    video: str, players: list[str], rules: HouseRules, tray: Outline | None, stand_at: list[float], as_json: bool
) -> None:
    """Score a filmed game, or explain a recording."""
    start = Note(players, rules) if players else _note_beside(video)
    if tray:  # the detections were made within another outline
        start = Note(start.players, start.rules, start.moves, tray, logo=start.logo)
    game = play_film(start.detections or frames_of(video), start, stand_at)
    # A space may be part of a name or a forgotten comma, and only the person who typed it can tell.
    click.echo(f"{len(start.players)} player{'s' * (len(start.players) > 1)}: {', '.join(start.players)}", err=as_json)
    state = game_state(game.snapshot)
    if as_json:
        throws = [asdict(throw) for throw in game.throws]
        result = {"throws": throws, "questions": game.questions, "withdrawn": game.withdrawn, "state": state}
        click.echo(json.dumps(result if players else {**result, "rests": game.rests}))
        return
    if not players:
        for rest in game.rests:
            _print_rest(rest)
        click.echo("Counted:" if game.throws else "No throw was counted.")
    for throw in game.throws:
        click.echo(f"{throw.t:7.2f} s  {_spaced(throw.faces):9}  {throw.player}{'' if throw.sure else '  (not sure)'}")
    click.echo("Totals: " + ", ".join(f"{player['name']} {player['total']}" for player in state["players"]))
    if state["winners"]:
        click.echo(f"Won by {' and '.join(state['winners'])}")
    if game.questions:
        click.echo(f"Questions, each given its best guess: {game.questions}")


def _note_beside(video: str) -> Note:
    path = Path(video).parent / f"{Path(video).stem}.json"
    if not path.is_file():
        raise click.UsageError(f"Say who plays with --players A,B. There is no recording's note {path} to tell.")
    if click.get_current_context().get_parameter_source("rules") is not ParameterSource.DEFAULT:
        raise click.UsageError("--rules needs --players. A recording is replayed with the rules in its note.")
    return read_note(path)


def _print_rest(rest: Rest) -> None:
    click.echo(
        f"{rest['t']:7.2f} s  in view: {_spaced(rest['faces']) or 'no dice'}{', partly covered' * rest['covered']}"
    )
    for each in rest["stories"]:
        click.echo(f"{math.exp(each['score']):17.1%}  {each['outcome']} {_spaced(each['faces'])}".rstrip())


def _spaced(faces: list[int]) -> str:
    return " ".join(map(str, faces))
