"""The history as CSV or JSON. Both take games as `GET /api/games/ID` gives them, and hold one at a time."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from device.rules.house import DICE

EXPORT_VERSION = 1

Record = Mapping[str, Any]

_DIE_COLUMNS = tuple(f"die_{number}" for number in range(1, DICE + 1))
_COLUMNS = (
    *("game", "started", "scoring", "finished", "round", "kind", "player", "throw", *_DIE_COLUMNS, "kept"),
    *("source", "unconfirmed", "corrected", "turn_ending", "score", "won_round", "won_game", "practice"),
    *("left", "season"),
)
_SEASON_COLUMNS = ("season", "name", "place", "player", "points", "games", "wins", "moved")
# Without it Excel reads the file in the local code page, and garbles most of the world's names.
_BYTE_ORDER_MARK = "\ufeff"
# What a spreadsheet would turn into a formula, an error, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"""[=+\-@'"#]|[.,($£€¥ ]*[-+]?\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d""",
    re.IGNORECASE,
)
# Where lists are separated by semicolons, Excel starts a new cell at each one, quoted or not.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[=+\-@])')


def export_json(games: Iterable[Record]) -> Iterator[str]:
    """One JSON object, `{"format", "version", "games"}`, with a game on each line."""
    yield f'{{"format": "cargotray", "version": {EXPORT_VERSION}, "games": ['
    for index, game in enumerate(games):
        yield ("," if index else "") + "\n" + json.dumps(game, ensure_ascii=False)
    yield "\n]}\n"


def export_csv(games: Iterable[Record]) -> Iterator[str]:
    """A row for each throw and each skipped turn. Write it as UTF-8, with line ends untouched."""
    yield _BYTE_ORDER_MARK + _lines([dict(zip(_COLUMNS, _COLUMNS, strict=True))])
    for game in games:
        yield _lines(_rows(game))


def seasons_csv(seasons: Iterable[Record]) -> str:
    """A row for each player in each season, from `GET /api/seasons`."""
    rows = [
        {**row, "season": season["id"], "name": _as_text(season["name"]), "player": _as_text(row["name"])}
        for season in seasons
        for row in season["table"]
    ]
    return _BYTE_ORDER_MARK + _lines([{name: name for name in _SEASON_COLUMNS}, *rows], _SEASON_COLUMNS)


def _lines(rows: Iterable[Record], columns: tuple[str, ...] = _COLUMNS) -> str:
    text = io.StringIO()
    csv.DictWriter(text, columns).writerows(rows)
    return text.getvalue()


def _rows(game: Record) -> Iterator[Record]:
    about_game = {
        "game": game["id"],
        # Spreadsheets take this for a date and time, but not ISO 8601's T and Z. It stays UTC.
        "started": game["started"].replace("T", " ").removesuffix("Z"),
        "scoring": game["scoring"],
        "finished": int(game["finished"]),
        "practice": int(game["practice"]),
        "season": game["season"],
    }
    left = {player["name"] for player in game["players"] if player["left"]}
    for round_ in game["sheet"]:
        for row in _round_rows(round_):
            name = row["player"]
            won = {"won_round": int(name in round_["winners"]), "won_game": int(name in game["winners"])}
            yield (
                about_game | row | won | {"round": round_["round"], "player": _as_text(name), "left": int(name in left)}
            )


def _round_rows(round_: Record) -> Iterator[dict[str, Any]]:
    for throw in round_["high_die"]:
        yield {"kind": "high_die", **_throw_cells(throw)}
    for turn in round_["turns"]:
        rows = [{**_throw_cells(throw), "throw": number} for number, throw in enumerate(turn["throws"], 1)]
        if turn["ending"]:
            # Only a turn's last row has its score, so that the column adds up.
            last = rows.pop() if rows else {}
            rows.append(last | {"turn_ending": turn["ending"], "score": turn["score"]})
        yield from (row | {"kind": "turn", "player": turn["player"]} for row in rows)
    for throw in round_["roll_offs"]:
        yield {"kind": "roll_off", **_throw_cells(throw)}


def _throw_cells(throw: Record) -> dict[str, Any]:
    return {
        "player": throw["player"],
        **dict(zip(_DIE_COLUMNS, throw["faces"], strict=False)),
        "kept": throw["keep"],
        "source": throw["source"],
        "unconfirmed": int(throw["unconfirmed"]),
        "corrected": int(throw["corrected"]),
    }


def _as_text(name: str) -> str:
    """A leading apostrophe is how spreadsheets are told that a cell is text."""
    name = _FORMULA_AFTER_SEMICOLON.sub(";'", name)
    return f"'{name}" if _NOT_TEXT.match(unicodedata.normalize("NFKC", name)) else name
