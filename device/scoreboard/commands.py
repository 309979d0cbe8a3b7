"""Every write of the API. Each is a method whose keyword arguments are the keys of its body."""

import inspect
from collections.abc import Callable
from typing import Any

from device.rules import (
    BadInput,
    ChooseStarter,
    EndEarly,
    HandTurn,
    HouseRules,
    IllegalMove,
    Join,
    Leave,
    Move,
    Skip,
    Stand,
    Throw,
    clean_name,
)
from device.rules.errors import quote
from device.scoreboard.refusals import refusals
from device.scoreboard.sheet import throw_position
from device.scoreboard.tray import Corners, Tray
from device.table import Source, Table
from web.board import Command, Json

MOST_CORNERS = 64
_LARGEST_NUMBER = 2**53  # what a browser can count to

Version = int | None

# An argument annotated with one of these is checked here. Any other is left to the rules, which word it better.
_CHECKS: dict[object, tuple[Callable[[object], bool], str]] = {
    bool: (lambda value: isinstance(value, bool), "true or false"),
    int: (lambda value: type(value) is int and abs(value) < _LARGEST_NUMBER, "a whole number"),
    str: (lambda value: isinstance(value, str), "text"),
}
_CHECKS[Version] = _CHECKS[int]


def commands(table: Table, tray: Tray, awaits_proof: Callable[[], bool]) -> dict[str, Command]:
    game, device = _GameCommands(table), _TrayCommands(table, tray, awaits_proof)
    for_anyone: dict[str, Callable[..., object]] = {
        "game": game.start,
        "rematch": game.rematch,
        "throw": game.throw,
        "stand": game.plain_move(Stand()),
        "skip": game.plain_move(Skip()),
        "end": game.plain_move(EndEarly()),
        "starter": game.named_move(ChooseStarter),
        "hand-turn": game.named_move(HandTurn),
        "join": game.named_move(Join),
        "leave": game.named_move(Leave),
        "undo": game.undo,
        "correct": game.correct,
        "pause": game.pause,
        "coach": game.coach,
        "unsaved": table.play_unsaved,
        "notices/dismiss": table.dismiss_notices,
        "games/resume": game.resume,
        "question/answer": device.answer,
        "question/dismiss": device.dismiss,
        "reread": device.reread,
        "virtual/throw": device.virtual_throw,
        "virtual/press": device.virtual_press,
    }
    at_the_table: dict[str, Callable[..., object]] = {
        "games/delete": game.delete_game,
        "players/delete": game.delete_player,
        "tray/outline": device.set_outline,
        "tray/test-light": device.test_light,
        "tray/test-buttons": device.test_buttons,
    }
    return {path: _command(action, path in at_the_table) for path, action in (for_anyone | at_the_table).items()}


def _command(action: Callable[..., object], needs_proof: bool) -> Command:
    keys = inspect.signature(action).parameters

    def run(body: Json) -> None:
        with refusals():
            if unknown := [key for key in body if key not in keys]:
                raise BadInput(f"This request has no {quote(unknown[0])}. It takes: {', '.join(keys)}.")
            for key, parameter in keys.items():
                _check(parameter, body.get(key))
            action(**{key: value for key, value in body.items() if value is not None})

    return Command(run, needs_proof)


def _check(parameter: inspect.Parameter, value: object) -> None:
    if value is None:
        if parameter.default is parameter.empty:
            raise BadInput(f'This request needs "{parameter.name}".')
    elif parameter.annotation in _CHECKS:
        fits, wanted = _CHECKS[parameter.annotation]
        if not fits(value):
            raise BadInput(f'"{parameter.name}" must be {wanted}, not {quote(value)}.')


class _GameCommands:
    def __init__(self, table: Table) -> None:
        self._table = table

    def start(self, players: Any, rules: Any = None, coach: bool = False, version: Version = None) -> None:
        self._table.new_game(players, HouseRules.parse({} if rules is None else rules), coach=coach, version=version)

    def rematch(self, version: Version = None) -> None:
        self._table.rematch(version=version)

    def throw(self, faces: Any, keep: Any = None, version: Version = None) -> None:
        self._table.play([Throw(faces, keep)], Source.TABLET, version=version)

    def plain_move(self, move: Move) -> Callable[..., None]:
        def play(version: Version = None) -> None:
            self._table.play([move], Source.TABLET, version=version)

        return play

    def named_move(self, kind: Callable[[str], Move]) -> Callable[..., None]:
        def play(player: str, version: Version = None) -> None:
            self._table.play([kind(player)], Source.TABLET, version=version)

        return play

    def undo(self, version: Version = None) -> None:
        self._table.undo(version=version)

    def correct(self, throw: int, faces: Any, keep: Any = None, confirm: bool = False, version: Version = None) -> None:
        self._table.correct(throw_position(throw), Throw(faces, keep), confirm=confirm, version=version)

    def pause(self, paused: bool, version: Version = None) -> None:
        self._table.set_paused(paused, version=version)

    def coach(self, on: bool, version: Version = None) -> None:
        self._table.set_coach(on, version=version)

    def resume(self, game: int, version: Version = None) -> None:
        self._table.history.resume(game, version=version)

    def delete_game(self, game: int, version: Version = None) -> None:
        self._table.history.delete_game(game, version=version)

    def delete_player(self, player: str, version: Version = None) -> None:
        self._table.history.delete_player(clean_name(player), version=version)


class _TrayCommands:
    def __init__(self, table: Table, tray: Tray, awaits_proof: Callable[[], bool]) -> None:
        self._table = table
        self._tray = tray
        self._awaits_proof = awaits_proof

    def answer(self, id: int, faces: Any, version: Version = None) -> None:
        checked = Throw(faces).faces
        self._at(version).answer(id, checked)

    def dismiss(self, id: int, version: Version = None) -> None:
        self._at(version).dismiss(id)

    def reread(self, version: Version = None) -> None:
        self._at(version).reread()

    def virtual_throw(self, keep: Any = None, version: Version = None) -> None:
        checked = Throw((1,), keep).keep
        self._at(version).virtual_throw(checked)

    def virtual_press(self, button: Any, long: bool = False, version: Version = None) -> None:
        if button not in ("stand", "undo"):
            raise BadInput(f'"button" must be stand or undo, not {quote(button)}.')
        if self._awaits_proof():
            raise IllegalMove("A device is waiting for a press of the tray's own Stand button.")
        self._at(version).virtual_press(button, long)

    def set_outline(self, corners: Any = None, version: Version = None) -> None:
        checked = None if corners is None else _corners(corners)
        self._at(version).set_outline(checked)

    def test_light(self, name: str, version: Version = None) -> None:
        if name not in self._tray.lights:
            raise BadInput(f"There is no light {quote(name)}. The lights are {', '.join(self._tray.lights)}.")
        self._at(version).test_light(name)

    def test_buttons(self, version: Version = None) -> None:
        self._at(version).test_buttons()

    def _at(self, version: Version) -> Tray:
        self._table.check_version(version)
        return self._tray


def _corners(given: object) -> Corners:
    def is_corner(corner: object) -> bool:
        if not isinstance(corner, list) or len(corner) != 2:
            return False
        return all(type(each) in (int, float) and 0 <= each <= 1 for each in corner)

    if not isinstance(given, list) or not 3 <= len(given) <= MOST_CORNERS or not all(map(is_corner, given)):
        raise BadInput(f'"corners" must be 3 to {MOST_CORNERS} pairs of numbers from 0 to 1, such as [0.2, 0.1].')
    return [(float(x), float(y)) for x, y in given]
