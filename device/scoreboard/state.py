"""The state that pages are sent. Its size does not grow with the length of the game."""

from dataclasses import asdict

from device.referee.wanted import handed_over_too
from device.rules.correction import replay
from device.rules.game import Game, Seat
from device.rules.house import HouseRules
from device.rules.legal_moves import legal, stand_score, standing_wins
from device.rules.seating import no_round_follows
from device.rules.turn import Turn
from device.scoreboard import change
from device.scoreboard.sheet import Sheet
from device.table.snapshot import Snapshot
from web.api import Json

_SHEET_TURNS = 16
_FEWEST_ROUNDS = 2  # the one in play, which may be empty, and the one before


def game_state(snapshot: Snapshot) -> Json:
    """All of the state that follows from the table alone."""
    record, game, storage = snapshot.record, snapshot.game, snapshot.storage
    return {
        "version": snapshot.version,
        **(_playing(Sheet(record, game, snapshot.pictured)) if record and game else _idle()),
        "can_redo": snapshot.can_redo,
        "had_finished": bool(record and record.finish),
        "paused": snapshot.paused,
        "change": change.describe(snapshot),
        "storage": {
            "notices": [*storage.notices, *([storage.fault] if storage.fault else [])],
            "refusing": storage.is_refusing,
            "unsaved": storage.unsaved,
        },
    }


def rules_state(rules: HouseRules) -> Json:
    return {"rules": rules.to_json(), "roles": list(rules.roles), "target": rules.goal}


def _idle() -> Json:
    return {
        "phase": "idle",
        "round": 0,
        "pot": 0,
        **rules_state(HouseRules()),
        **dict.fromkeys(("game", "turn", "last_turn", "to_beat", "ending", "hand_turn")),
        **{key: [] for key in ("winners", "players", "sheet", "away", "waiting", "starters")},
        **{key: [] for key in ("may_leave", "may_sit_out", "may_rebuy")},
        **dict.fromkeys(("can_undo", "can_join", "can_come_back", "coach", "last_round", "can_call_last_round"), False),
    }


def _playing(sheet: Sheet) -> Json:
    game, record = sheet.game, sheet.record
    allowed, best, is_ending = legal(game), game.to_beat, no_round_follows(game)
    hand = legal(replay(game, dice)).hand if (dice := handed_over_too(record.question, game)) else allowed.hand
    last = next((round_ for round_ in reversed(game.rounds) if round_.turns), None)
    return {
        "game": record.id,
        "phase": game.phase.value,
        "round": game.round,
        "pot": game.pot,
        "winners": list(game.winners),
        "ending": game.ending and game.ending.value,
        "players": [
            {"name": each.name, "total": each.total, "out": each.seat is Seat.OUT, "left": each.seat is Seat.LEFT}
            for each in game.players
        ],
        **rules_state(game.rules),
        "turn": game.turn and {**_turn(game, game.turn), "throws": sheet.throws(game.turn)},
        "last_turn": last and {**sheet.turn(last.turns[-1], last), "round": last.number},
        "to_beat": best and {"player": best.player, "score": best.score},
        "sheet": sheet.rounds(max(_FEWEST_ROUNDS, _SHEET_TURNS // len(game.players))),
        "can_undo": bool(record.log or record.question),
        "can_join": allowed.join and (game.between_rounds or not is_ending),
        "can_come_back": not is_ending,
        "may_leave": list(allowed.leave),
        "may_sit_out": list(allowed.sit_out),
        "may_rebuy": [] if is_ending else list(allowed.rebuy),
        "away": [each.name for each in game.still_in if each.away],
        "waiting": [each.name for each in game.still_in if each.waiting and not each.away],
        "last_round": game.is_last_round,
        "can_call_last_round": allowed.last_round,
        "starters": list(allowed.starters),
        "hand_turn": hand and {**asdict(hand), "to": list(hand.to)},
        "coach": record.coach,
    }


def _turn(game: Game, turn: Turn) -> Json:
    wins = standing_wins(game)
    return {
        "player": turn.player,
        "rolls_used": turn.rolls_used,
        "rolls_allowed": turn.rolls_allowed,
        "crew": list(turn.crew),
        "cargo": list(turn.cargo),
        "to_throw": turn.to_throw,
        "can_stand": turn.can_stand,
        "score": stand_score(game),
        "stand_wins": wins == "game",
        "stand_wins_round": wins == "round",
        "keep_choices": sorted(set(turn.cargo), reverse=True) if game.rules.may_shift else [],
    }
