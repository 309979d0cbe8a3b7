"""Chromium, with a rendered tray as its camera, and the real `cargotray run`."""

from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from benchmarks._chromium import HOST, filming_chromium
from benchmarks._running import Running
from device.virtual.tray import VirtualTray
from tests.page.browser import PHONE, Tablet

pytestmark = pytest.mark.browser

KEEP_THE_TRACK = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.opened = [];
navigator.mediaDevices.getUserMedia = async (wanted) => { opened.push(await open(wanted)); return opened.at(-1); };
"""


def test_from_a_first_start_a_phone_films_and_survives_a_call_a_lost_network_and_a_restart(tmp_path):
    scene = VirtualTray(2)
    scene.throw(6, 5, 4, 2, 1)
    scene.wait()
    (film := tmp_path / "tray.mjpeg").write_bytes(cv2.imencode(".jpg", scene.picture())[1].tobytes() * 2)
    (settings := tmp_path / "settings.toml").write_text(f'[server]\nhost_names = ["{HOST}"]')
    more = ["--camera", "auto", "--config", str(settings)]
    with Running(tmp_path / "data", more=more) as tray, filming_chromium(film) as browser:
        tray.wait_for_page()
        url = urlsplit(tray.api("camera/invitation")["url"])
        options = {"viewport": {"width": PHONE[0], "height": PHONE[1]}, "ignore_https_errors": True}
        phone = browser.new_page(extra_http_headers={"X-Forwarded-For": "192.0.2.7"}, **options)
        phone.add_init_script(KEEP_THE_TRACK)
        faults = []
        phone.on("pageerror", faults.append)
        start, advice = phone.get_by_role("button", name="Start"), phone.locator(".advice")

        phone.goto(f"https://{HOST}:{url.port}/camera")
        start.click()
        expect(advice).to_contain_text("scan the code")

        with Tablet(tray.port) as laptop:
            laptop.page.get_by_text("What will see the dice?").wait_for()
            phone.goto(f"https://{HOST}:{url.port}/camera#{url.fragment}")
            start.click()
            expect(advice).to_contain_text("Filming")
            expect(phone.locator(".sure")).to_have_count(5)
            assert sorted(phone.locator(".sure text").all_text_contents()) == list("12456")
            assert url.fragment not in phone.url
            expect(laptop(".first-run, .phone")).to_have_count(0)

        phone.evaluate("opened.at(-1).getTracks()[0].stop()")
        phone.wait_for_function("() => opened.at(-1).active")
        phone.context.set_offline(True)
        expect(advice).to_contain_text("Trying to reach")
        phone.context.set_offline(False)
        expect(advice).to_contain_text("Filming")
        # A restart may be over before the page shows it, so the proof is that the new tray gets frames.
        boot = tray.api("care/restart", {})["boot"]
        tray.wait_for_state(lambda state: state["boot"] != boot and state["tray"]["state"] != "no_camera")
        expect(advice).to_contain_text("Filming")
        assert faults == []
