"""Every write of the API. Each is a function whose arguments are the keys of the request's body."""

from collections.abc import Callable
from functools import partial
from typing import Any

from device.live.live_tray import LiveTray
from device.live.tray_outline import Corners
from device.referee.wanted import handed_over_too, turn_key
from device.rules import moves
from device.rules.engine import play
from device.rules.errors import BadInput, IllegalMove, quote
from device.rules.game import Phase
from device.rules.house import DICE
from device.rules.legal_moves import legal
from device.rules.moves import Move, Stand, Throw
from device.rules.names import name_key
from device.scoreboard.bodies import Button, Version, house_rules, sides_cross
from device.scoreboard.sheet import throw_position
from device.storage.record import Source
from device.table.table import Table
from web.proof import Level, Proofs


class Writes:
    def __init__(self, table: Table, tray: LiveTray, proofs: Proofs) -> None:
        self._table, self._tray, self._proofs = table, tray, proofs

    def by_path(self) -> dict[str, Callable[..., object]]:
        table, history = self._table, self._table.history
        return {
            "game": self.start,
            "rematch": table.rematch,
            "throw": self.throw,
            "stand": self.stand,
            "skip": partial(self.play, moves.Skip()),
            "end": partial(self.play, moves.EndEarly(needs_a_round=True)),
            "last-round": partial(self.play, moves.CallLastRound()),
            "rebuy": partial(self.play_for, partial(moves.Rebuy, must_throw=True)),
            "sit-out": self.sit_out,
            "starter": partial(self.play_for, moves.ChooseStarter),
            "hand-turn": self.hand_turn,
            "join": partial(self.play_for, partial(moves.Join, must_throw=True)),
            "leave": partial(self.play_for, moves.Leave),
            "undo": table.undo,
            "redo": table.redo,
            "correct": self.correct,
            "pause": table.set_paused,
            "coach": table.set_coach,
            "unsaved": table.committer.play_unsaved,
            "notices/dismiss": table.committer.dismiss_notices,
            "games/resume": history.resume,
            "games/reopen": history.reopen,
            "players/rename": history.rename_player,
            "games/delete": history.delete_game,
            "players/delete": history.delete_player,
            "seasons": table.seasons.start,
            "seasons/end": table.seasons.end,
            "seasons/rename": table.seasons.rename,
            "question/answer": self.answer,
            "question/dismiss": self.dismiss,
            "reread": self.reread,
            "virtual/throw": self.virtual_throw,
            "virtual/press": self.virtual_press,
            "tray/outline": self.set_outline,
            "tray/test-light": self.test_light,
            "tray/test-buttons": self.test_buttons,
        }

    def start(self, players: Any, rules: Any = None, coach: bool = False, version: Version = None) -> None:
        self._table.new_game(players, house_rules(rules), coach=coach, version=version)

    def play(self, move: Move, version: Version = None) -> None:
        self._table.play([move], Source.TABLET, version=version)

    def stand(self, version: Version = None) -> None:
        """Like the button, it waits for dice that are landing, and stands on them if the same player may."""
        self._table.committer.check_version(version)
        asked, open_question = self._table.snapshot, self._tray.status.question
        self._tray.wait_for_dice()
        now = self._table.snapshot
        if self._tray.status.question and not open_question:
            raise IllegalMove("The tray has a question about those dice. Answer it, and then stand.")
        if now.version == asked.version or now.change.source not in (Source.CAMERA, Source.VIRTUAL):
            self.play(Stand(), version)
        elif turn_key(now.game) == turn_key(asked.game):
            self.play(Stand(), now.version)

    def play_for(self, kind: Callable[[str], Move], player: str, version: Version = None) -> None:
        self.play(kind(player), version)

    def hand_turn(self, player: str, version: Version = None) -> None:
        now = self._table.snapshot
        dice = handed_over_too(now.record.question if now.record else None, now.game)
        version = now.version if version is None and dice else version
        self._table.play([*dice, moves.HandTurn(player)], Source.TABLET, version=version, unconfirmed=bool(dice))

    def sit_out(self, player: str, away: bool = True, version: Version = None) -> None:
        """A player with a cargo in hand stands on it first."""
        self._table.committer.check_version(version)
        now, move = self._table.snapshot, moves.SitOut(player, away)
        game, turn = now.game, now.game and now.game.turn
        if away and game and turn and turn.can_stand and name_key(turn.player) == name_key(move.name):
            play(game, move)  # is refused if nobody would be left
            if self._tray.status.question or (now.record and now.record.question):  # a pause hides it
                raise IllegalMove("The tray has a question about the last throw. Answer it first.")
            played: list[Move] = [Stand(), move] if turn.player in legal(play(game, Stand())).sit_out else [Stand()]
            self._table.play(played, Source.TABLET, version=now.version)
        else:
            self.play(move, version)

    def throw(self, faces: Any, keep: Any = None, stand_first: bool = False, version: Version = None) -> None:
        """If no ordinary turn follows the stand, only the stand counts, as at the tray."""
        played: list[Move] = [Stand(), Throw(faces, keep)] if stand_first else [Throw(faces, keep)]
        now = self._table.snapshot
        if stand_first and len(faces) == DICE and now.game and play(now.game, Stand()).phase is not Phase.PLAYING:
            played, version = played[:1], now.version if version is None else version
        self._table.play(played, Source.TABLET, version=version)

    def correct(self, throw: int, faces: Any, keep: Any = None, confirm: bool = False, version: Version = None) -> None:
        self._table.correct(throw_position(throw), Throw(faces, keep), confirm=confirm, version=version)

    def answer(self, id: int, faces: Any, version: Version = None) -> None:
        self._tray_at(version).answer(id, Throw(faces).faces)

    def dismiss(self, id: int, version: Version = None) -> None:
        self._tray_at(version).answer(id, None)

    def reread(self, version: Version = None) -> None:
        self._tray_at(version).reread()

    def virtual_throw(self, keep: Any = None, version: Version = None) -> None:
        self._tray_at(version).virtual_throw(Throw((1,), keep).keep)

    def virtual_press(self, button: Button, long: bool = False, version: Version = None) -> None:
        if self._proofs.asked is Level.PLAYER:
            raise IllegalMove("A device is waiting for a press of the tray's own Stand button.")
        self._tray_at(version).virtual_press(button, long)

    def set_outline(self, corners: Corners | None = None, version: Version = None) -> None:
        if corners and sides_cross(corners):
            raise BadInput("The sides of that outline cross. Drag its corners so that they go round the tray in order.")
        self._tray_at(version).set_outline(corners)

    def test_light(self, name: str, version: Version = None) -> None:
        if name not in self._tray.lights:
            raise BadInput(f"There is no light {quote(name)}. The lights are {', '.join(self._tray.lights)}.")
        self._tray_at(version).test_light(name)

    def test_buttons(self, on: bool = True, version: Version = None) -> None:
        self._tray_at(version if on else None).test_buttons(on)  # stopping is never out of date

    def _tray_at(self, version: Version) -> LiveTray:
        self._table.committer.check_version(version)
        return self._tray
