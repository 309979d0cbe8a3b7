"""`cargotray replay`: plays a filmed game through the same pipeline as the live tray."""

import json
from dataclasses import asdict

import click

from device.commands._film import frames_of, numbers, tray_option
from device.commands._playback import play_film
from device.commands._players import players_option, say_who_plays
from device.commands._rules import rules_option
from device.rules import BadInput, HouseRules, IllegalMove
from device.scoreboard import game_state
from vision.frame import Outline


@click.command()
@click.argument("video")
@players_option
@rules_option
@tray_option
@click.option("--stand-at", metavar="S,S", callback=numbers, help="When Stand was pressed, in seconds of the video.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def replay(
    video: str, players: list[str], rules: HouseRules, tray: Outline | None, stand_at: list[float], as_json: bool
) -> None:
    """Score a filmed game."""
    try:
        game = play_film(frames_of(video), players, rules, tray, stand_at)
    except (BadInput, IllegalMove) as error:
        raise click.ClickException(str(error)) from error
    say_who_plays(players, as_json)
    state = game_state(game.snapshot)
    if as_json:
        throws = [asdict(throw) for throw in game.throws]
        click.echo(
            json.dumps({"throws": throws, "questions": game.questions, "withdrawn": game.withdrawn, "state": state})
        )
        return
    for throw in game.throws:
        click.echo(f"{throw.t:7.2f} s  {' '.join(map(str, throw.faces)):9}  {throw.player}")
    click.echo("Totals: " + ", ".join(f"{player['name']} {player['total']}" for player in state["players"]))
    if state["winners"]:
        click.echo(f"Won by {' and '.join(state['winners'])}")
    if game.questions:
        click.echo(f"Questions, each given its best guess: {game.questions}")
