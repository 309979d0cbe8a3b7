"""Seeded nonsense, and near-sense, for every route."""

import json
import logging
import random
import re

import pytest

from device.table.table import Table

NAMES = ["Red", "blue", "Green", "Gold", "海", "=1+1", "<b>", "'; --"]
JUNK = [
    *(None, True, False, 0, -1, 1, 7, 2**31, 2**63, -(10**30), 1.0, 0.5, 1e308),
    *("", " ", "1", "\0", "\u202e", "x" * 500, "Red", "stand", "../..", "%s{}"),
    *([], [[]], [None], [1] * 99, ["Red"] * 9, [[0, 0]] * 3, {}, {"": {}}, {"target": 0}, {"mate": "yes"}),
]
RULES = {
    "scoring": ["target", "single_round", "rounds", "points", "chips"],
    "ties": ["roll_off", "split", "carry"],
    "starter": ["listed", "high_die"],
    "next_starter": ["same", "admirals_choice"],
    "shifting_cargo": [True],
    "mate": [True, False],
    "target": [2, 20],
    "chips": [1, 2],
}
IN_PATHS = ["1", "2", "5", "0", "99999999999999999999", "-1", "x", "%00", "..%2f", "%ff", "٣", "index.html", "a" * 300]
QUERIES = ["", "", "?whole=1", "?annotated=2", "?before=3", "?before=²", "?before=" + "9" * 99, "?%ff=%00", "?before="]
QUERIES += ["?period=tonight", "?period=x", "?player=Red", "?player=%00"]
HEADERS = [{}] * 8 + [{"Range": "bytes=99999999-"}, {"Cookie": 'cargotray_proof="\\'}, {"Accept-Encoding": ";q=x"}]


def sensible_body(path, state, dice):
    faces = [dice.choice([1, 3, 4, 5, 6]) for _ in range((state["turn"] or {}).get("to_throw", 5))]
    rules = {key: dice.choice(values) for key, values in RULES.items() if dice.random() < 0.4}
    player = {"player": dice.choice(NAMES[:4])}
    return {
        "game": {"players": dice.sample(NAMES, dice.randint(1, 3)), "rules": rules, "coach": True},
        "throw": {"faces": faces},
        "correct": {"throw": dice.randint(1, 5), "faces": faces, "confirm": dice.random() < 0.5},
        "pause": {"paused": dice.random() < 0.1},
        "coach": {"on": True},
        **dict.fromkeys(("starter", "hand-turn", "join", "leave", "sit-out", "rebuy", "players/delete"), player),
        "games/resume": {"game": dice.randint(1, 6)},
        "games/reopen": {"game": dice.randint(1, 6)},
        "players/rename": player | {"to": dice.choice(NAMES), "merge": dice.random() < 0.5},
        "games/delete": {"game": dice.randint(1, 6)},
        "question/answer": {"id": 1, "faces": faces},
        "question/dismiss": {"id": 1},
        "virtual/throw": {"keep": dice.choice([None, 4])},
        "virtual/press": {"button": "undo", "long": True},
        "tray/outline": {"corners": [[0, 0], [1, 0], [1, 1]]},
        "tray/test-light": {"name": "ship"},
        "proof": {"code": "12345678"},
    }.get(path.removeprefix("/api/"), {}) | {"version": state["version"]}


def spoil(value, dice):
    """The value with one part of it, at any depth, replaced by junk."""
    if isinstance(value, dict) and value and dice.random() < 0.9:
        key = dice.choice([*value, *value, "keep", "extra"])
        return {**value, key: spoil(value.get(key), dice)}
    if isinstance(value, list) and value and dice.random() < 0.6:
        at = dice.randrange(len(value))
        return [*value[:at], spoil(value[at], dice), *value[at + 1 :]]
    return dice.choice(JUNK)


def some_body(path, state, dice):
    body, chance = sensible_body(path, state, dice), dice.random()
    data = bytearray(json.dumps(body if chance < 0.55 else spoil(body, dice)).encode())
    if chance > 0.92:
        data[dice.randrange(len(data)) :] = dice.randbytes(dice.randrange(3))
    return bytes(data)


@pytest.mark.parametrize("seed", range(4))
def test_no_request_breaks_the_server_and_no_refused_one_changes_anything(site, tablet, seed, caplog, tmp_path):
    Table.open(tmp_path).close()  # the site plays in memory, and a backup is made from the disk
    dice, rules = random.Random(seed), list(site.app.url_map.iter_rules())
    play = [rule for rule in rules if rule.rule in ("/api/throw", "/api/stand")]
    taking_back = [rule for rule in rules if rule.rule in ("/api/undo", "/api/redo")]
    requests, accepted = rules * 12 + play * 100 + taking_back * 30, set()
    dice.shuffle(requests)
    for rule in requests:
        before, state = (site.table.snapshot, site.table.journal.writes), json.loads(site.api.feed.latest()[1])
        path = re.sub("<.*>", dice.choice(IN_PATHS), rule.rule)
        method = "POST" if "POST" in rule.methods else "GET"
        method = dice.choice([method] * 20 + ["GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS"])
        request = {"data": some_body(path, state, dice), "headers": dice.choice(HEADERS)}
        url = path + dice.choice(QUERIES)
        with tablet.client.open(url, method=method, content_type="application/json", **request) as response:
            story = (method, url, request, response.status_code)
            assert response.status_code < 500, story
            if response.mimetype != "text/event-stream":
                response.get_data()
            if response.status_code >= 400 and method != "HEAD":
                assert response.json["error"].strip(), story
        if response.status_code >= 400 or method != "POST":
            assert (site.table.snapshot, site.table.journal.writes) == before, story
        else:
            accepted.add(path)
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    assert {"/api/game", "/api/throw", "/api/undo"} <= accepted
