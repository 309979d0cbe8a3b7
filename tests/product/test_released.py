"""What the first release offered to programs, and what it stored, still works.

The files in `released` were written by that release. Add to them and to these lists at a release, and never take away.
"""

import json
from pathlib import Path

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cli import cargotray
from device.live.tray_outline import TrayOutline
from device.rules.house import HouseRules
from device.rules.moves import Throw, move_from_json
from device.settings.load import load_settings
from device.table.table import Table
from tests.web.fake_tray import PROPOSAL
from tests.web.site import Site

RELEASED = Path(__file__).parent / "released"
FLAGS = {
    "run": "--camera --host --port --data --config",
    "read": "--json --annotate",
    "watch": "--tray --json",
    "replay": "--players --rules --tray --stand-at --json",
    "odds": "--rules --json",
    "export": "--data --format --json --output -o",
    "code": "--data",
    "doctor": "--camera --data --config --json",
}
STATE = (
    "version boot serial game phase round pot winners ending players rules roles target turn last_turn to_beat sheet "
    "change paused can_undo can_join may_leave starters hand_turn coach advice tray storage proof_asked"
)
READS = {
    "state": STATE,
    "remembered": "names players rules coach",
    "logbook": "count uncounted games more players fairness",
    "games?before=9": "games more",
    "games/1": "id started finished current scoring rounds players winners rules roles target sheet",
    "tray/proposal": "corners",
    "address": "urls local_only",
    "proof": "proved waiting method guard_all_writes",
}
FILES = {
    "events": "text/event-stream",
    "picture?whole=1&annotated=1": "image/jpeg",
    "question/picture": "image/jpeg",
    "throws/1/picture": "image/jpeg",
    "address.svg": "image/svg+xml",
    "export.csv": "text/csv",
    "export.json": "application/json",
}
SETTINGS = """
camera = {source = "usb:1", mains_hz = 60, focus_mm = 300, record = false}
server = {host = "::1", port = 81, host_names = ["dice.test"], guard_all_writes = true}
lights = {ship = 2, captain = 3, crew = 4, mate = 5, throw_1 = 6, throw_2 = 7, throw_3 = 8, stand = 9, attention = 10}
buttons = {stand = 11, undo = false}
buzzer = {pin = 12}
"""


@pytest.mark.parametrize("name", FLAGS)
def test_every_command_takes_its_flags(name):
    taken = {flag for parameter in cargotray.get_command(None, name).params for flag in parameter.opts}
    assert set(FLAGS[name].split()) <= taken


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    yield site
    site.close()


def test_every_read_gives_what_it_gave(site):
    tablet = site.visitor()
    tablet.start()
    site.tray.sees(6, 5, 4, 2, 1)
    site.tray.asks(3, 3)
    for path, keys in READS.items():
        assert set(keys.split()) <= tablet.get(path).keys(), path
    for path, kind in FILES.items():
        with tablet.client.get(f"/api/{path}") as answer:
            assert (answer.status_code, answer.mimetype) == (200, kind), path


def test_every_write_is_accepted_with_all_its_keys(site):
    tablet = site.visitor()

    def post(path, **body):
        return tablet.post(path, version=site.table.snapshot.version, **body)

    rules = {"order": "classic", "mate": False, "shifting_cargo": True, "dropping_anchor": False, "chips": 5}
    rules |= {"first_sets_limit": False, "scoring": "rounds", "target": 3, "finish_round": False, "ties": "split"}
    rules |= {"starter": "listed", "next_starter": "admirals_choice"}
    post("game", players=["Red", "Blue"], rules=rules, coach=True)
    post("join", player="Green")
    post("leave", player="Green")
    post("hand-turn", player="Blue")
    post("throw", faces=[6, 5, 4, 2, 1])
    throw = post("throw", faces=[3], keep=2)["turn"]["throws"][-1]["id"]
    post("correct", throw=throw, faces=[6], keep=2, confirm=True)
    post("stand")
    post("skip")
    assert [each["total"] for each in post("starter", player="Red")["players"][:2]] == [0, 1]
    site.tray.asks(6, 5, 4, 2, 1)
    post("question/answer", id=1, faces=[6, 5, 4, 2, 2])
    site.tray.asks(3, 3)
    post("question/dismiss", id=2)
    post("virtual/throw", keep=2)
    post("undo")
    site.tray.show(can_reread=True)
    post("reread")
    assert post("virtual/press", button="undo", long=True)["paused"]
    post("pause", paused=False)
    post("coach", on=False)
    post("tray/outline", corners=PROPOSAL)
    post("tray/test-light", name="ship")
    post("tray/test-buttons")
    post("notices/dismiss")
    post("game", players=["Ann"])
    post("games/resume", game=1)
    post("end")
    assert post("games/delete", game=post("rematch")["game"])["phase"] == "idle"
    post("players/delete", player="Red")
    assert post("proof")["proved"]
    assert tablet.refused("unsaved") == (409, "illegal", "The game is being saved, so there is no need.")


def test_every_settings_key_is_read(tmp_path):
    (tmp_path / "tray.toml").write_text(SETTINGS)
    found = load_settings(tmp_path / "tray.toml")
    assert (found.camera, found.mains_hz, found.focus_mm, found.record) == ("usb:1", 60, 300, False)
    assert (found.host, found.port, found.host_names, found.guard_all_writes) == ("::1", 81, ("dice.test",), True)
    assert list(found.pins.by_key().values()) == list(range(2, 13))


def test_outline_file_1_opens_with_its_corners_and_its_picture():
    path, scene = RELEASED / "outline-1.json", ScriptedTray(seed=1)
    tray_outline = TrayOutline(path)
    assert (tray_outline.fault, tray_outline.corners) == (
        None,
        [tuple(xy) for xy in json.loads(path.read_text())["corners"]],
    )
    tray_outline.check(scene.picture())
    assert not tray_outline.has_moved
    scene.bump_camera(150, 90)
    *_, last = scene.frames()
    tray_outline.check(last.picture)
    assert tray_outline.has_moved


def test_recording_note_1_gives_back_its_game():
    context, table = json.loads((RELEASED / "recording-note-1.json").read_text())["context"], Table.in_memory()
    table.new_game(context["players"], HouseRules.parse(context["rules"]))
    game = table.play([*map(move_from_json, context["moves"]), Throw(context["faces"])]).game
    table.close()
    assert ([player.total for player in game.players], game.turn.player, game.turn.crew) == ([3, 0], "Blue", (6,))
