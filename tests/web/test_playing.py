"""The game through the API."""

import json
import re
import threading
from pathlib import Path

import pytest

from device.rules.moves import Stand, Throw
from device.scoreboard import publisher
from device.status import TrayState
from device.storage.record import Source, StoredQuestion
from tests.device.table.playing import Disk
from tests.web import fake_tray


def pick(mapping, *keys):
    return tuple(mapping[key] for key in keys)


def kinds(state):
    return [(event["type"], event.get("player")) for event in state["change"]["events"]]


def test_an_idle_state_has_every_key_that_a_game_has(tablet):
    idle = tablet.get("state")
    assert pick(idle, "version", "phase", "turn", "players", "winners", "pot") == (0, "idle", None, [], [], 0)
    assert idle.keys() == tablet.start().keys()


def test_the_manual_names_every_route_and_every_key_of_the_state(site, tablet):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    routes = [re.sub("<.*>", "ID", rule.rule) for rule in site.app.url_map.iter_rules() if "/api/" in rule.rule]
    state = tablet.start()
    keys = [*state, *state["turn"], *state["tray"]]
    assert [route for route in routes if route not in manual] == []
    assert [key for key in keys if f"`{key}`" not in manual and f'"{key}"' not in manual] == []


def test_two_rounds_as_the_rule_book_plays_them(tablet):
    tablet.start()
    for faces in ([6, 5, 3, 3, 6], [6, 1, 1], [4, 3, 2], [5, 4, 3, 5, 3], [3, 2, 1, 4, 5], [6, 3, 3, 1, 1]):
        tablet.throw(*faces)
    state = tablet.throw(6, 5, 2, 2, 1)
    assert pick(state, "version", "phase", "round") == (8, "playing", 2)
    assert [pick(player, "name", "total") for player in state["players"]] == [("Red", 5), ("Blue", 0)]
    turn = pick(state["turn"], "player", "rolls_used", "rolls_allowed", "crew", "cargo", "to_throw", "can_stand")
    assert turn == ("Red", 1, 3, [6, 5], [], 3, False)
    assert pick(state["last_turn"], "player", "round", "score", "ending") == ("Blue", 1, 0, "thrown_out")
    first = state["sheet"][0]
    assert (first["finished"], first["winners"]) == (True, ["Red"])
    assert [throw["aboard"] for throw in first["turns"][0]["throws"]] == [[6, 5], [], [4]]


def test_the_state_gives_the_score_to_beat_and_says_when_standing_wins(tablet):
    tablet.start(scoring="single_round")
    assert tablet.score(4, 4)["to_beat"] == {"player": "Red", "score": 8}
    assert pick(tablet.throw(6, 5, 4, 1, 2)["turn"], "score", "stand_wins") == (3, False)
    assert pick(tablet.throw(6, 3)["turn"], "score", "stand_wins") == (9, True)
    over = tablet.post("stand")
    assert pick(over, "phase", "winners", "turn") == ("over", ["Blue"], None)
    assert [kind for kind, _ in kinds(over)] == ["stand", "turn_over", "round_over", "game_over"]
    assert tablet.post("rematch")["game"] == over["game"] + 1


def test_high_die_roll_off_and_admirals_choice_are_on_the_sheet(tablet):
    state = tablet.start(scoring="rounds", starter="high_die", next_starter="admirals_choice")
    assert (state["phase"], state["turn"]["to_throw"]) == ("first_player", 1)
    assert [throw["faces"] for throw in tablet.throw(2)["sheet"][0]["high_die"]] == [[2]]
    tablet.throw(5)
    tablet.score(3, 3)
    assert tablet.score(3, 3)["phase"] == "roll_off"
    tablet.throw(1, 1)
    state = tablet.throw(2, 2)
    assert pick(state, "phase", "starters") == ("choosing", ["Red", "Blue"])
    assert [throw["player"] for throw in state["sheet"][0]["roll_offs"]] == ["Blue", "Red"]
    state = tablet.post("starter", player="blue")
    assert (kinds(state), state["turn"]["player"]) == ([("starter", "Blue")], "Blue")


def test_two_taps_on_stand_count_once(tablet):
    tablet.start()
    version = tablet.throw(6, 5, 4, 3, 3)["version"]
    tablet.post("stand", version=version)
    assert tablet.refused("stand", version=version)[:2] == (409, "stale")


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("game", {}, 400, '"players"'),
        ("game", {"players": "Red"}, 400, "list"),
        ("game", {"players": ["Red", " red "]}, 400, "both called"),
        ("game", {"players": ["R" * 25, "Blue"]}, 400, "24"),
        ("game", {"players": ["Red", "Blue"], "rules": {"mates": True}}, 400, "mates"),
        ("game", {"players": ["Red", "Blue"], "rules": []}, 400, "object"),
        ("throw", {"faces": [6, 5, 4, 3, 7]}, 400, "1 to 6"),
        ("throw", {"faces": [True, 5, 4, 3, 2]}, 400, "1 to 6"),
        ("throw", {"faces": [6, 5]}, 409, "5 dice"),
        ("throw", {"faces": [6, 5, 4, 3, 2], "version": "1"}, 400, "whole number"),
        ("throw", {"faces": [6, 5, 4, 3, 2], "verison": 1}, 400, "verison"),
        ("stand", {}, 409, "cannot stand"),
        ("undo", {}, 409, "nothing to undo"),
        ("starter", {"player": "Blue"}, 409, "Admiral"),
        ("pause", {"paused": 1}, 400, "true or false"),
        ("games/resume", {"game": 99}, 404, "not in the logbook"),
        ("question/answer", {"id": 1, "faces": [1]}, 409, "settled"),
        ("virtual/press", {"button": "both"}, 400, "stand or undo"),
        ("tray/test-light", {"name": "moon"}, 400, "ship"),
        ("tray/outline", {"corners": [[0, 0], [1, 1], [0, 2]]}, 400, "0 to 1"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(tablet, path, body, status, words):
    tablet.start()
    before = tablet.get("state")
    found, _, sentence = tablet.refused(path, **body)
    assert (found, words in sentence) == (status, True), sentence
    assert tablet.get("state") == before


def test_coming_going_skipping_handing_over_and_ending_early(tablet):
    tablet.start("Red", "Blue", "Green")
    assert kinds(tablet.post("join", player="Gold")) == [("join", "Gold")]
    assert kinds(tablet.post("leave", player="green")) == [("leave", "Green")]
    assert tablet.post("skip")["last_turn"]["ending"] == "skipped"
    assert tablet.throw(6, 5, 4, 2, 2)["hand_turn"] == {"player": "Blue", "finished": False, "to": ["Gold"]}
    assert tablet.post("hand-turn", player="Gold")["turn"]["throws"][0]["player"] == "Gold"
    tablet.post("stand")
    over = tablet.post("end")
    assert (over["ending"], [turn["ending"] for turn in over["sheet"][0]["turns"]]) == ("ended_early", ["void"] * 2)


def test_an_understood_stand_is_announced_with_the_next_throw_and_undone_with_it(site, tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 3, 4)
    site.table.play([Stand(), Throw((6, 5, 2, 2, 1))], Source.CAMERA)
    state = tablet.get("state")
    assert kinds(state) == [("stand", "Red"), ("turn_over", "Red"), ("throw", "Blue")]
    assert (state["change"]["source"], state["change"]["events"][2]["aboard"]) == ("camera", [6, 5])
    undone = tablet.post("undo")
    assert (undone["change"]["kind"], kinds(undone)) == ("undo", kinds(state))


def test_a_misread_throw_is_corrected_beside_its_picture_after_asking(site, tablet):
    tablet.start()
    site.tray.sees(6, 5, 4, 3, 1, unconfirmed=True)
    (throw,) = tablet.post("stand")["last_turn"]["throws"]
    assert pick(throw, "source", "unconfirmed", "corrected") == ("camera", True, False)
    assert tablet.client.get(throw["picture"]).data == fake_tray.THROWN

    asked = tablet.client.post("/api/correct", json={"throw": throw["id"], "faces": [6, 5, 3, 3, 1]})
    assert (asked.status_code, asked.json["code"], asked.json["dropped"]) == (409, "would_drop", ["Round 1: Red stood"])
    state = tablet.post("correct", throw=throw["id"], faces=[6, 5, 3, 3, 1], confirm=True)
    assert pick(state["turn"]["throws"][0], "unconfirmed", "corrected") == (False, True)
    (event,) = state["change"]["events"]
    assert pick(event, "player", "faces", "was", "dropped") == ("Red", [6, 5, 3, 3, 1], [6, 5, 4, 3, 1], 1)
    assert tablet.post("undo")["players"][0]["total"] == 4


def test_a_question_is_shown_and_answered_and_leaves_the_version_alone_until_then(site, tablet):
    version = tablet.start()["version"]
    site.tray.asks(6, 5, 4, 1, 1, doubtful=(4,))
    state = tablet.get("state")
    question = state["tray"]["question"]
    assert (state["version"], state["tray"]["state"], question["doubtful"]) == (version, "question", [4])
    assert tablet.get("question/picture") == fake_tray.QUESTION
    state = tablet.post("question/answer", id=question["id"], faces=[6, 5, 4, 1, 2], version=version)
    assert (state["turn"]["cargo"], state["tray"]["question"]) == ([1, 2], None)


def test_the_tray_is_set_up_and_tried_from_the_page(site, tablet):
    corners = tablet.get("tray/proposal")["corners"]
    assert tablet.post("tray/outline", corners=corners)["tray"]["outline"] == corners
    assert tablet.post("tray/outline", corners=None)["tray"]["outline"] is None
    assert tablet.post("tray/test-light", name="ship")["tray"]["lights"][0] == {"name": "ship", "state": "on"}
    tablet.post("tray/test-buttons")
    assert tablet.post("virtual/press", button="undo")["tray"]["presses"] == {"stand": 0, "undo": 1}
    assert tablet.get("picture?annotated=1") == fake_tray.ANNOTATED
    site.tray.show(state=TrayState.NO_CAMERA, faults=("The camera is unplugged.",))
    assert tablet.get("state")["tray"]["faults"] == ["The camera is unplugged."]
    assert tablet.get("address.svg").count(b"<svg") == 1
    assert tablet.get("address")["local_only"] is False


def test_advice_is_in_the_state(tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 6, 6)
    advice = tablet.get("state")["advice"]
    assert advice["options"][advice["best"]]["action"] == "stand"


def test_slow_advice_holds_up_no_throw_and_is_never_shown_for_the_wrong_one(site, tablet, monkeypatch):
    release, real = threading.Event(), publisher.advise
    monkeypatch.setattr(publisher, "advise", lambda game: release.wait(30) and real(game))
    tablet.start()
    state = tablet.throw(6, 5, 4, 6, 6)
    assert (state["turn"]["cargo"], state["advice"]) == ([6, 6], None)
    release.set()
    assert tablet.get("state")["advice"]["crew_chance"] == 1


def test_advice_that_fails_is_logged_and_the_next_still_comes(tablet, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(publisher, "advise", lambda _: 1 / 0)
        tablet.start()
        assert tablet.get("state")["advice"] is None
    assert "No advice could be worked out" in caplog.text
    tablet.throw(6, 5, 4, 6, 6)
    assert tablet.get("state")["advice"]


def test_a_full_disk_is_explained_and_the_game_goes_on_unsaved(site, tablet, monkeypatch):
    tablet.start()
    Disk(site.table, monkeypatch, lambda: True)
    assert tablet.refused("throw", faces=[6, 5, 4, 3, 3])[:2] == (507, "storage")
    assert tablet.get("state")["storage"] == {"notices": ["The disk is full."], "refusing": True, "unsaved": False}
    tablet.post("unsaved")
    state = tablet.score(3, 3)
    assert (state["players"][0]["total"], state["storage"]["unsaved"]) == (6, True)
    assert tablet.get(f"games/{state['game']}")["players"][0]["total"] == 6


def test_the_state_stays_small_in_a_long_game_of_eight(tablet):
    tablet.start(*(f"{n} has a very long name." for n in range(8)), target=1000)
    for _ in range(12 * 8 * 3 - 1):
        state = tablet.throw(1, 1, 1, 1, 1)
    assert [round_["round"] for round_ in state["sheet"]] == [11, 12]
    assert len(json.dumps(state, separators=(",", ":"))) < 16_000
    assert len(tablet.get(f"games/{state['game']}")["sheet"]) == 12


def test_sitting_out_does_not_stand_past_a_question_that_a_pause_hides(site, tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 2, 1)
    site.table.ask(StoredQuestion(1, (6, 3), (None, "unclear")))
    site.table.set_paused(True)
    assert "question" in tablet.refused("sit-out", player="Red")[2]
    assert site.table.snapshot.record.question.faces == (6, 3)


def test_a_player_who_sits_out_with_a_cargo_stands_on_it(tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 3, 4)
    state = tablet.post("sit-out", player="red")
    assert (state["players"][0]["total"], state["away"]) == (7, ["Red"])
    assert tablet.post("undo")["turn"]["can_stand"]
