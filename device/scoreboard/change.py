"""What just happened, as a list of events that a page can announce."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain

from device.rules.engine import play
from device.rules.game import Game, Phase, RoundState
from device.rules.moves import Move, SitOut, Skip, Stand, Throw, move_to_json
from device.scoreboard.sheet import outcome, throw_id
from device.table.snapshot import ChangeKind, Correction, Snapshot
from web.api import Json

_EVENTS = {"hand": "hand_turn", "end": "end_early"}
"""Any other move's event has the name that the move is stored under."""


def describe(snapshot: Snapshot) -> Json:
    change = snapshot.change
    return {"kind": change.kind.value, "source": change.source and change.source.value, "events": [*_events(snapshot)]}


def _events(snapshot: Snapshot) -> Iterator[Json]:
    change, game = snapshot.change, snapshot.change.before
    if game is None or snapshot.game is None or change.kind is ChangeKind.OTHER:
        return
    if change.correction:
        yield _corrected(change.correction, game)
        if change.kind is ChangeKind.CORRECTION:
            yield from _game_over(game, snapshot.game)
    for move in change.moves:
        after = play(game, move)
        yield _move(move, game, after)
        yield from _consequences(game, after)
        game = after


def _move(move: Move, before: Game, after: Game) -> Json:
    player = before.turn.player if before.turn else None
    data = move_to_json(move)
    event = {"type": _EVENTS.get(data["move"], data["move"])}
    if isinstance(move, Throw):
        thrown = {"id": throw_id(before.moves_played), "faces": list(move.faces), "aboard": _aboard(before, after)}
        return event | {"player": player, "phase": before.phase.value, **thrown}
    if name := data.get("name") or data.get("player"):
        seated = after.player(name) or before.player(name)
        event["player"] = seated.name if seated else name
    elif isinstance(move, Stand | Skip):
        event["player"] = player
    return event | ({"away": move.away} if isinstance(move, SitOut) else {})


def _aboard(before: Game, after: Game) -> list[int]:
    turn = after.turn if after.last_turn is before.last_turn else after.last_turn
    if before.phase is not Phase.PLAYING or not before.turn or not turn:
        return []
    return list(turn.crew[len(before.turn.crew) :])


def _consequences(before: Game, after: Game) -> Iterator[Json]:
    if after.last_turn and after.last_turn is not before.last_turn:
        yield {"type": "turn_over", **outcome(after.last_turn)}
    for round_ in after.rounds[before.round - 1 :]:
        if round_.state is RoundState.FINISHED and round_ not in before.rounds[-1:]:
            yield {"type": "round_over", "round": round_.number, "winners": list(round_.winners)}
    yield from _game_over(before, after)


def _game_over(before: Game, after: Game) -> Iterator[Json]:
    if after.ending and (not before.ending or after.winners != before.winners):
        yield {"type": "game_over", "winners": list(after.winners)}


def _latest_throws(game: Game) -> Iterable[tuple[int, str]]:
    """Each throw's position and player, latest first, so that a recent one is found at once in a game of any length."""
    finished = (turn for round_ in reversed(game.rounds) for turn in reversed(round_.turns))
    turns = chain([game.turn] if game.turn else [], finished)
    rolls = ((roll.move, turn.player) for turn in turns for roll in reversed(turn.throws))
    return merge(rolls, ((toss.move, toss.player) for toss in reversed(game.tosses)), reverse=True)


def _corrected(correction: Correction, before: Game) -> Json:
    return {
        "type": "corrected",
        "player": next((player for move, player in _latest_throws(before) if move == correction.position), None),
        "id": throw_id(correction.position),
        "faces": list(correction.now.faces),
        "was": list(correction.was.faces),
        "dropped": correction.dropped,
    }
