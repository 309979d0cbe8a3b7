"""The score sheet as JSON: rounds, turns and throws."""

from bisect import bisect_left
from collections.abc import Set
from dataclasses import dataclass

from device.rules.game import Game, Phase, Round, RoundState
from device.rules.ranking import Stake
from device.rules.turn import Turn
from device.storage.record import GameRecord
from web.api import Json


def throw_id(position: int) -> int:
    return position + 1


def throw_position(throw: int) -> int:
    return throw - 1


def outcome(turn: Turn) -> Json:
    return {
        "player": turn.player,
        "score": turn.score if turn.end else None,
        "crew": list(turn.crew),
        "cargo": list(turn.cargo),
        "ending": turn.end and turn.end.value,
    }


@dataclass(frozen=True)
class Sheet:
    record: GameRecord
    game: Game
    pictured: Set[int] = frozenset()

    def rounds(self, latest: int | None = None) -> list[Json]:
        # No round has opened during the high-die throw, which is written under the first.
        rounds = self.game.rounds or (Round(1, ""),)
        return [self._round(each) for each in (rounds[-latest:] if latest else rounds)]

    def turn(self, turn: Turn, round_: Round) -> Json:
        void = {"ending": "void", "score": None} if round_.state is RoundState.VOID else {}
        return {**outcome(turn), "throws": self.throws(turn), "unseen": turn.unseen, **void}

    def throws(self, turn: Turn) -> list[Json]:
        throws, aboard = [], 0
        for roll in turn.throws:
            throws.append(self._throw(roll.move, turn.player, roll.faces, roll.crew[aboard:], roll.kept))
            aboard = len(roll.crew)
        return throws

    def _round(self, round_: Round) -> Json:
        game, is_open = self.game, round_.state is RoundState.OPEN
        in_play = [game.turn] if is_open and game.turn and game.phase is Phase.PLAYING else []
        totals = [(player.name, player.total) for player in game.players] if is_open else round_.totals
        first, end = (bisect_left(game.tosses, round_.number + n, key=lambda toss: toss.round) for n in (0, 1))
        tosses = [(t.stake, self._throw(t.move, t.player, t.faces)) for t in game.tosses[first:end] if t.faces]
        return {
            "round": round_.number,
            "finished": not is_open,
            "winners": list(round_.winners),
            "awards": [{"name": name, "amount": amount} for name, amount in round_.awards],
            "rebuys": list(round_.rebuys),
            "totals": [{"name": name, "total": total} for name, total in totals],
            "turns": [self.turn(turn, round_) for turn in (*round_.turns, *in_play)],
            "roll_offs": [throw for stake, throw in tosses if stake is not Stake.START],
            "high_die": [throw for stake, throw in tosses if stake is Stake.START],
        }

    def _throw(
        self, position: int, player: str, faces: tuple[int, ...], aboard: tuple[int, ...] = (), keep: int | None = None
    ) -> Json:
        played, number = self.record.played[position], throw_id(position)
        return {
            "id": number,
            "player": player,
            "faces": list(faces),
            "aboard": list(aboard),
            "keep": keep,
            "source": played.source.value,
            "unconfirmed": played.unconfirmed,
            "corrected": played.corrected,
            # An undone throw's id is used again, and the step keeps a browser from showing the old picture.
            "picture": f"/api/throws/{number}/picture?step={played.step}" if played.step in self.pictured else None,
        }
