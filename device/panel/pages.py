"""What the display says, as a pure function of the game and the tray. It shows the pages in turn."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from device.panel.game_setup import Offer, is_idle
from device.rules.game import Game, Phase, Seat
from device.rules.legal_moves import stand_score
from device.rules.turn import Turn
from device.status import Question, TrayStatus
from device.table.snapshot import ChangeKind, Snapshot

COLUMNS, ROWS = 16, 4


class Row(NamedTuple):
    text: str
    """Cut short if it does not fit."""
    figure: str = ""
    """At the right, and always whole."""


Page: TypeAlias = tuple[Row, ...]
"""A heading, and up to three rows."""


@dataclass(frozen=True)
class Screen:
    pages: tuple[Page, ...]
    is_idle: bool = False
    """Nobody is playing, so there is time to say how a tablet can join."""


def screen_for(snapshot: Snapshot, status: TrayStatus, offer: Offer | None = None) -> Screen:
    game = snapshot.game
    if status.question:
        return Screen(tuple(_asking(status.question)))
    if offer:
        return Screen(tuple(_offering(offer)))
    if game is None:
        pages: list[Page] = [(Row("New game"), Row("Press Stand for"), Row("each player,"), Row("then hold it."))]
    elif game.turn is None:
        pages = _over(game)
    elif snapshot.paused:
        how = [Row("Hold Undo: go on"), Row("Stand: new game")]
        pages = [*_paged([Row("Paused")], how), *_paged([Row("Paused")], _totals(game))]
    else:
        pages = _playing(game, game.turn)
    hint = _paged([pages[0][0]], _wrapped(status.hint or ""))
    faults = [page for fault in status.faults for page in _paged([Row("Attention")], _wrapped(fault))]
    return Screen((*hint, *pages, *faults), is_idle(snapshot) or snapshot.change.kind is ChangeKind.START)


def joining_pages(urls: Sequence[str], network: str, password: str | None) -> list[Page]:
    """How a tablet reaches the tray. `urls` has the best first and the tray's name last."""
    hosts = [url.removeprefix("http://").rstrip("/") for url in dict.fromkeys([*urls[:1], *urls[-1:]])]
    pages = _paged([Row("On a tablet")], [row for host in hosts for row in _cut(host)])
    if password:
        pages += _paged([Row("Wi-Fi hotspot")], [Row(network), Row("Password:"), *_cut(password)])
    return pages


def _asking(question: Question) -> list[Page]:
    dice = "".join(f"({face})" if at in question.doubtful else f" {face} " for at, face in enumerate(question.faces))
    top = [Row(question.player, "?"), Row(dice)]
    return [*_paged(top, [Row("Stand: yes"), Row("Undo: no throw")]), *_paged(top, _wrapped(question.text))]


def _offering(offer: Offer) -> list[Page]:
    start = Row("Hold Stand: go")
    if offer.same_players:
        return [(Row("Same players?"), Row(name), Row("Stand: by number"), start) for name in offer.names]
    return [(Row(f"{len(offer.names)} players?"), Row("Stand: one more"), Row("Undo: one fewer"), start)]


def _over(game: Game) -> list[Page]:
    heading = Row(game.winners[0], "wins") if len(game.winners) == 1 else Row("A tie" if game.winners else "Game over")
    again = [Row("Hold Stand for"), Row("a rematch.")]
    return [*_paged([heading], _totals(game)), *_paged([heading], _just_thrown(game)), *_paged([heading], again)]


def _playing(game: Game, turn: Turn) -> list[Page]:
    heading = Row(turn.player, next(str(each.total) for each in game.players if each.name == turn.player))
    if turn.throws:
        standing = f"Cargo {stand_score(game)}" if turn.can_stand else f"No {game.rules.roles[len(turn.crew)]} yet"
        top = [heading, _read(turn.throws[-1].faces), Row(standing, f"{turn.rolls_left} left")]
        return _paged(top, [row for row in _totals(game) if row.text != turn.player] or [Row("")])
    dice = "1 die" if turn.to_throw == 1 else f"{turn.to_throw} dice"
    to_do = {Phase.PLAYING: f"Throw {dice}", Phase.CHOOSING: "Stand: I start", Phase.ROLL_OFF: f"Roll off: {dice}"}
    first = (heading, Row(to_do.get(game.phase, "Throw for start")), *_just_thrown(game))
    return [first, *_paged([heading], _totals(game))]


def _just_thrown(game: Game) -> list[Row]:
    """The throw that passed the dice on, so that it can still be checked."""
    turn = game.last_turn
    toss = game.tosses[-1] if game.tosses else None
    if toss and toss.move == game.moves_played - 1:
        return [Row(toss.player), _read(toss.faces)] if toss.faces else []
    if turn and turn.throws:
        return [Row(turn.player, f"got {turn.score}"), _read(turn.throws[-1].faces)]
    return []


def _read(faces: Sequence[int]) -> Row:
    return Row("Read", " ".join(map(str, sorted(faces, reverse=True))))


def _totals(game: Game) -> list[Row]:
    players = sorted((each for each in game.players if each.seat is not Seat.LEFT), key=lambda each: -each.total)
    return [Row(each.name, "out" if each.seat is Seat.OUT else str(each.total)) for each in players]


def _wrapped(text: str) -> list[Row]:
    return [Row(line) for line in textwrap.wrap(text, COLUMNS)]


def _cut(text: str) -> list[Row]:
    """For what must be typed exactly."""
    return [Row(text[at : at + COLUMNS]) for at in range(0, len(text), COLUMNS)]


def _paged(top: Sequence[Row], rows: Sequence[Row]) -> list[Page]:
    """As many pages as `rows` need, each under the same `top`."""
    room = ROWS - len(top)
    return [(*top, *rows[at : at + room]) for at in range(0, len(rows), room)]
