"""What a visitor, a player and the host may do."""

import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from device.rules.game import Ending
from tests.web.site import PHONE, Site

MANUAL = (Path(__file__).parents[2] / "docs/access.md").read_text(encoding="utf-8")
LEVELS = ["Anyone", "A player", "The host"]
NEEDS = {
    route: LEVELS.index(level)
    for level, routes in re.findall(rf"^\| ({'|'.join(LEVELS)}) \|.*\|(.*)\|$", MANUAL, re.MULTILINE)
    for method, paths in re.findall(r"(GET|POST)((?: `[^`]+`,?)+)", routes)
    for route in ((method, path) for path in re.findall("`([^`]+)`", paths))
}


def test_the_manual_lists_every_route(site):
    rules = [rule for rule in site.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    served = {
        ("POST" if "POST" in rule.methods else "GET", re.sub("<.*>", "ID", rule.rule.removeprefix("/api/")))
        for rule in rules
    }
    assert served == {(method, path.partition("?")[0]) for method, path in NEEDS}


@pytest.mark.parametrize(("guarded", "proof", "level"), [(True, 0, 0), (False, 0, 1), (True, 1, 1), (True, 2, 2)])
def test_each_level_may_do_just_what_the_manual_says(make_site, guarded, proof, level):
    site = make_site(guard_all_writes=guarded)
    phone = site.visitor(PHONE)
    if proof:
        phone.post("proof", host=proof == 2)
        site.tray.press("stand") if proof == 1 else site.tray.hold_both()

    def is_refused(method, path):
        with phone.client.open(f"/api/{path.replace('ID', '1')}", method=method, json={"unknown": 1}) as answer:
            return answer.status_code == 403

    assert {route for route in NEEDS if is_refused(*route)} == {route for route in NEEDS if NEEDS[route] > level}


GAME, NAME = st.integers(1, 5), st.sampled_from(["Red", "Blue", "Green"])
FACES = st.sampled_from([[6, 5, 4, 6, 6], [6, 5, 4, 1, 1], [1, 1, 2, 2, 3], [2, 3]])
BODIES = {
    "game": {"players": st.just(["Red", "Blue"]), "rules": st.just({"scoring": "single_round"})},
    "throw": {"faces": FACES},
    "correct": {"throw": st.integers(1, 4), "faces": FACES, "confirm": st.just(True)},
    "pause": {"paused": st.booleans()},
    "virtual/press": {"button": st.sampled_from(["stand", "undo"]), "long": st.booleans()},
    "players/rename": {"player": NAME, "to": NAME, "merge": st.just(True)},
    **{path: {"player": NAME} for path in ("join", "leave", "sit-out", "hand-turn", "players/delete")},
    **{f"games/{verb}": {"game": GAME} for verb in ("resume", "reopen", "delete")},
}
PATHS = [path for method, path in NEEDS if method == "POST"] + ["undo", "undo", "throw", "stand", "game"] * 5
REQUESTS = st.sampled_from(PATHS).flatmap(
    lambda path: st.tuples(st.just(path), st.fixed_dictionaries(BODIES.get(path, {})))
)
UNDO, ANOTHER = ("undo", {}), ("game", {"players": ["Ann", "Ben"]})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(REQUESTS, min_size=10, max_size=30))
@example([("games/reopen", {"game": 1}), *[UNDO] * 4, ("games/resume", {"game": 2})])
@example([("games/resume", {"game": 2}), UNDO, ANOTHER])
@example([*[UNDO] * 4, ("end", {}), ANOTHER])
@example([*[UNDO] * 4, ("leave", {"player": "Blue"}), ANOTHER])
def test_with_no_proof_no_game_that_left_the_table_changes_and_none_that_finished_is_lost(tmp_path_factory, requests):
    site = Site(tmp_path_factory.getbasetemp())
    phone, left, won = site.visitor(PHONE), {}, set()
    for turns in (2, 1, 2):
        phone.start(scoring="single_round")
        for cargo in range(turns):
            phone.score(cargo + 1, 1)
    for path, body in [("proof/cancel", {}), *requests, ("pause", {"paused": False}), ANOTHER]:
        phone.client.post(f"/api/{path}", json=body)
        games = {line["id"]: line for line in phone.get("games")["games"]}
        records = {number: site.table.journal.record(number) for number in games if not games[number]["current"]}
        assert {number: records.get(number) for number in left} == left
        left |= records
        won |= {number for number in games if games[number]["winners"]}
        assert all(games[number]["winners"] or games[number]["current"] for number in won)
    assert len(left[3].played) >= 4 or left[3].replay().ending is Ending.BEST_SCORE
    site.close()
