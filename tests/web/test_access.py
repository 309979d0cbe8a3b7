import socket
import subprocess
import sys

import pytest

from device.scoreboard.one_time_code import CODE_SECONDS, TRIES, Codes, issue
from device.table.table import Table
from tests.web import fake_tray
from tests.web.site import PHONE, STRANGER
from web.proof import PRESS_SECONDS, PROOF_SECONDS, UNANSWERED_ASKS, UNANSWERED_SECONDS

# These are header values given to the test client. No name here is looked up or connected to.
OURS = ["localhost:8654", "LOCALHOST", f"{PHONE}:80", "[::1]:8654", socket.gethostname(), "dice.test", "dice.test.:80"]
FOREIGN = ["other.test", "localhost.other.test", "127.0.0.1.other.test", "dice.test@other.test", "localhost:x", "[x]"]
NAME = socket.gethostname().partition(".")[0]
OURS += [f"{NAME}{ending}" for ending in (".local", "-2.local", ".lan", ".home.arpa")]
FOREIGN += [f"{NAME}{ending}" for ending in (".test", ".lan.other.test", "-x.local")]
NEW_GAME = {"players": ["Red", "Blue"]}


@pytest.mark.parametrize("host", OURS + FOREIGN)
def test_only_our_own_names_and_plain_addresses_are_answered(make_site, host):
    client = make_site(host_names=("Dice.test",)).visitor().client
    assert client.get("/api/state", environ_overrides={"HTTP_HOST": host}).status_code == (200 if host in OURS else 403)


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://localhost:81", "http://localhost.other.test"])
def test_another_site_cannot_play(tablet, origin):
    assert tablet.client.post("/api/game", json=NEW_GAME, headers={"Origin": origin}).status_code == 403
    assert tablet.get("state")["phase"] == "idle"
    assert tablet.client.post("/api/game", json=NEW_GAME, headers={"Origin": "http://localhost"}).status_code == 200


@pytest.mark.parametrize("kind", [None, "text/plain", "application/x-www-form-urlencoded", "multipart/form-data"])
def test_a_write_that_a_form_could_send_is_refused(tablet, kind):
    response = tablet.client.post("/api/game", data='{"players": ["Red", "Blue"]}', content_type=kind)
    assert (response.status_code, tablet.get("state")["phase"]) == (400, "idle")


def test_a_get_never_writes(tablet):
    response = tablet.client.get("/api/undo")
    assert (response.status_code, response.json["code"], "POST" in response.allow) == (405, "bad_method", True)


@pytest.mark.parametrize("path", ["/", "/api/state", "/nowhere", "/static/../app.py"])
def test_every_answer_forbids_framing_and_outside_content_and_allows_no_other_origin(tablet, path):
    with tablet.client.get(path) as response:
        policy = response.headers["Content-Security-Policy"]
        assert b"create_app" not in response.data
    assert ("default-src 'self'" in policy, "frame-ancestors 'none'" in policy, "unsafe" in policy) == (
        True,
        True,
        False,
    )
    assert "Access-Control-Allow-Origin" not in response.headers


def test_anyone_may_play_and_see_the_tray(site):
    phone = site.visitor(PHONE)
    phone.start()
    assert phone.score(1, 1)["players"][0]["total"] == 2
    assert phone.get("picture") == fake_tray.TRAY_ONLY


@pytest.mark.parametrize("address", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_the_computer_itself_needs_no_proof_unless_it_is_passing_a_request_on(site, address):
    local = site.visitor(address)
    assert local.get("picture?whole=1") == fake_tray.WHOLE
    assert local.client.get("/api/picture?whole=1", headers={"X-Forwarded-For": PHONE}).status_code == 403


def test_a_press_of_stand_proves_the_device_that_asked_and_is_not_a_move(site):
    phone, stranger = site.visitor(PHONE), site.visitor(STRANGER)
    phone.start()
    version = phone.throw(6, 5, 4, 3, 3)["version"]
    assert phone.post("proof")["waiting"] == PRESS_SECONDS
    assert stranger.get("state")["proof_asked"]
    assert stranger.refused("proof")[:2] == (503, "busy")

    site.tray.press("stand")
    state = phone.get("state")
    assert (state["version"], state["proof_asked"]) == (version, False)
    assert (phone.get("proof")["proved"], stranger.get("proof")["proved"]) == (True, False)
    assert (phone.get("proof")["host"], phone.client.get("/api/picture?whole=1").status_code) == (False, 403)
    site.now += PROOF_SECONDS
    assert not phone.get("proof")["proved"]


def test_only_holding_both_buttons_makes_a_host_and_stand_stays_a_move_meanwhile(site):
    phone = site.visitor(PHONE)
    phone.start()
    phone.throw(6, 5, 4, 3, 3)
    phone.post("proof", host=True)
    assert (phone.get("state")["host_asked"], phone.get("state")["proof_asked"]) == (True, False)
    site.tray.press("stand")
    assert (phone.get("state")["turn"]["player"], phone.get("proof")["proved"]) == ("Blue", False)
    site.tray.hold_both()
    assert phone.get("picture?whole=1") == fake_tray.WHOLE


def test_a_player_who_asks_in_vain_to_be_the_host_is_still_a_player(make_site):
    site = make_site(guard_all_writes=True)
    phone = site.visitor(PHONE)
    phone.post("proof")
    site.tray.press("stand")
    phone.post("proof", host=True)
    site.now += PRESS_SECONDS
    site.tray.hold_both()
    assert (phone.start()["phase"], phone.get("proof")["host"]) == ("playing", False)


def test_a_cancelled_request_leaves_stand_to_the_game_and_admits_nobody(site):
    phone, stranger = site.visitor(PHONE), site.visitor(STRANGER)
    phone.start()
    phone.throw(6, 5, 4, 3, 3)
    phone.post("proof")
    stranger.post("proof/cancel")
    assert phone.get("state")["proof_asked"]
    assert phone.post("proof/cancel")["waiting"] == 0
    assert not phone.get("state")["proof_asked"]
    site.tray.press("stand")
    assert phone.get("state")["turn"]["player"] == "Blue"
    assert (phone.get("proof")["proved"], phone.get("proof")["reason"]) == (False, None)


def test_a_code_closes_the_same_devices_request_for_a_press(site, tmp_path):
    phone = site.visitor(PHONE)
    phone.post("proof")
    phone.post("proof", code=issue(tmp_path, site.clock))
    assert not phone.get("state")["proof_asked"]


def test_an_expired_request_gives_its_reason_and_a_late_press_admits_nobody(site):
    phone = site.visitor(PHONE)
    assert phone.post("proof")["reason"] is None
    site.now += PRESS_SECONDS
    site.tray.press("stand")
    assert (phone.get("proof")["proved"], "Nobody pressed Stand" in phone.get("proof")["reason"]) == (False, True)
    assert phone.post("proof")["reason"] is None


def test_cancelled_requests_count_for_as_long_as_they_were_open(site):
    phone = site.visitor(PHONE)
    for seconds in [1] * 10 + [PRESS_SECONDS - 1] * (UNANSWERED_ASKS - 1):
        phone.post("proof")
        site.now += seconds
        phone.post("proof/cancel")
    assert phone.refused("proof")[:2] == (503, "busy")


def test_stand_on_the_page_proves_nothing(site):
    stranger = site.visitor(STRANGER)
    stranger.start()
    stranger.throw(6, 5, 4, 3, 3)
    stranger.post("proof")
    assert stranger.refused("virtual/press", button="stand")[:2] == (409, "illegal")
    stranger.post("stand")
    assert not stranger.get("proof")["proved"]


def test_nobody_can_keep_taking_the_stand_button_away(site):
    for _ in range(UNANSWERED_ASKS):
        site.visitor(STRANGER).post("proof")
        site.now += PRESS_SECONDS
    assert site.visitor(STRANGER).refused("proof")[:2] == (503, "busy")
    site.now += UNANSWERED_SECONDS
    assert site.visitor(PHONE).post("proof")["waiting"]


def test_with_no_button_a_code_works_once(make_site, tmp_path):
    site = make_site(has_stand_button=False)
    phone, stranger = site.visitor(PHONE), site.visitor(STRANGER)
    assert phone.get("proof")["method"] == "code"
    assert "cargotray code" in phone.refused("proof")[2]
    assert phone.refused("proof", code="")[0] == 403
    code = issue(tmp_path, site.clock)
    assert phone.post("proof", code=f" {code[:4]} {code[4:]}")["host"]
    assert stranger.refused("proof", code=code)[0] == 403


def test_a_code_dies_of_old_age_or_of_guessing(site, tmp_path):
    phone = site.visitor(PHONE)
    old = issue(tmp_path, site.clock)
    site.now += CODE_SECONDS
    assert phone.refused("proof", code=old)[0] == 403
    guessed = issue(tmp_path, site.clock)
    for _ in range(TRIES):
        phone.refused("proof", code="gü€ss")
    assert phone.refused("proof", code=guessed)[0] == 403


def test_the_code_command_leaves_a_code_where_the_tray_looks(tmp_path):
    command = [sys.executable, "-m", "device", "code", "--data", str(tmp_path)]
    lost = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (lost.returncode, lost.stdout, "--data" in lost.stderr) == (1, "", True)
    Table.open(tmp_path).close()
    codes = Codes(tmp_path)
    assert codes.redeem(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def test_a_code_does_not_work_again_when_the_clock_comes_round_after_a_boot(tmp_path):
    code = issue(tmp_path, lambda: 200)
    assert not Codes(tmp_path, lambda: 300).redeem(code)


def test_in_a_pub_every_write_needs_proof(make_site):
    site = make_site(guard_all_writes=True)
    phone = site.visitor(PHONE)
    assert {phone.refused(path)[:2] for path in site.api.writes} == {(403, "needs_proof")}
    assert phone.get("state")["phase"] == "idle"
    phone.post("proof")
    site.tray.press("stand")
    assert phone.start()["phase"] == "playing"
