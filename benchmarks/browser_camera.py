"""Plays a filmed game through the camera page, over HTTPS from another network namespace. Needs root, on Linux.

python -m benchmarks.browser_camera FILM.mp4 [--network fast|slow|cut]

Beside the film lies FILM.json, with its `players`, `rules`, `stand_at`, and each of its `throws` with a `rest_at`.
"""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import cv2
import numpy as np

from benchmarks import _network
from benchmarks._chromium import HOST, chromium, filming_chromium, program
from benchmarks._running import Running
from device.cameras.video import VideoFile
from device.commands._playback import Note, play_film
from device.rules.house import HouseRules

RATE, LEAD_S = 30, 5  # Chromium's frames a second; a still tray comes first
BITS, BIT_PX = 16, 8
CUT_S, TARGET_S = 5.0, 0.7
# Chromium loses time when it is busy, so each frame carries its own number in a corner.
FILM_TIME = f"""() => {{
  window.pen ??= new OffscreenCanvas({BITS * BIT_PX}, {BIT_PX}).getContext('2d', {{ willReadFrequently: true }});
  pen.drawImage(document.querySelector('video'), 0, 0);
  const row = pen.getImageData(0, {BIT_PX // 2}, {BITS * BIT_PX}, 1).data;
  let number = 0;
  for (let bit = 0; bit < {BITS}; bit += 1) number += (row[(bit + 0.5) * {BIT_PX} * 4] > 128) << bit;
  return [Date.now() / 1000, number / {RATE} - {LEAD_S}];
}}"""
NOTE_VERSIONS = """() => {
  window.shown = [];
  new MutationObserver(() => requestAnimationFrame(() => shown.push(Date.now() / 1000)))
    .observe(document.querySelector('.frame'), { attributeFilter: ['data-version'] });
}"""


def as_camera(film: Path, out: Path) -> float:
    """Gives the film's length."""
    number = 0
    with closing(VideoFile(film)) as video, out.open("wb") as file:
        for frame in video.frames():
            bits = number >> np.arange(BITS) & 1
            frame.picture[:BIT_PX, : BITS * BIT_PX] = 255 * bits.repeat(BIT_PX)[:, None]
            jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
            while number <= round((frame.t + LEAD_S) * RATE) + 1:
                number += file.write(jpeg) > 0
        file.write(jpeg * RATE * LEAD_S)
    return frame.t


def play(tray: Running, phone: Any, truth: Any, seconds: float, cut_at: float | None) -> tuple[list[Any], int]:
    """Presses Stand when the film does, and takes each guess. Gives (time, film's time) pairs, and the questions."""
    clock, presses, questions = [(0.0, 0.0)], list(truth["stand_at"]), 0
    switches = [(cut_at, False), (cut_at + CUT_S, True)] if cut_at else []
    while (t := clock[-1][1]) < seconds - 0.2:
        if switches and t >= switches[0][0]:
            _network.set_link(up=switches.pop(0)[1])
        if presses and t >= presses[0]:
            presses.pop(0)
            tray.request("/api/virtual/press", {"button": "stand"})
        if len(clock) % 4 == 0 and (question := tray.api("state")["tray"]["question"]):
            questions += 1
            tray.request("/api/question/answer", {"id": question["id"], "faces": question["faces"]})
        time.sleep(0.15)
        clock.append(phone.evaluate(FILM_TIME))
    time.sleep(1)
    return [pair for pair in clock if pair[1] > 0], questions


def through_the_page(film: Path, truth: Any, network: str, folder: Path) -> tuple[list[Any], list[float], int]:
    """Gives the throws, how long after each rest the scoreboard changed, and the number of questions."""
    seconds = as_camera(film, camera := folder / "camera.mjpeg")
    (launcher := folder / "chromium").write_text(
        f'#!/bin/sh\nexec ip netns exec {_network.NAMESPACE} {program()} "$@"\n'
    )
    launcher.chmod(0o700)
    (settings := folder / "settings.toml").write_text(f'[server]\nhost_names = ["{HOST}"]')
    options = ["--camera", "browser", "--host", "0.0.0.0", "--config", str(settings)]
    with (
        _network.second_host(),
        Running(folder / "data", more=options) as tray,
        filming_chromium(camera, launcher, _network.TRAY) as browser,
        closing(chromium().new_page(reduced_motion="reduce")) as scoreboard,
    ):
        tray.wait_for_page()
        game = tray.api("game", {"players": truth["players"], "rules": truth["rules"]})["game"]
        url = urlsplit(tray.api("camera/invitation")["url"])
        port = _network.SlowLink(url.port or 0, 4e6, 0.1).port if network == "slow" else url.port
        scoreboard.goto(f"http://{HOST}:{tray.port}/")
        scoreboard.locator("[data-screen=playing]").wait_for()
        scoreboard.evaluate(NOTE_VERSIONS)
        phone = browser.new_page(ignore_https_errors=True, viewport={"width": 390, "height": 700})
        phone.goto(f"https://{HOST}:{port}/camera#{url.fragment}")
        phone.get_by_role("button", name="Start").click()
        phone.get_by_role("button", name="Stop").wait_for()
        rests = [throw["rest_at"] for throw in truth["throws"]]
        clock, questions = play(tray, phone, truth, seconds, rests[4] - 2 if network == "cut" else None)
        shown = np.interp(scoreboard.evaluate("shown"), [wall for wall, _ in clock], [t for _, t in clock])
        turns = [turn for round_ in tray.api(f"games/{game}")["sheet"] for turn in round_["turns"]]
    throws = [(turn["player"], sorted(throw["faces"])) for turn in turns for throw in turn["throws"]]
    return throws, [float(min(shown[shown > rest - 0.5], default=np.inf) - rest) for rest in rests], questions


@click.command(help=__doc__)
@click.argument("film", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--network", type=click.Choice(["fast", "slow", "cut"]), default="fast", help="slow: 4 Mbit/s, 100 ms each way."
)
def main(film: Path, network: str) -> None:
    truth = json.loads(film.with_suffix(".json").read_bytes())
    with closing(VideoFile(film)) as video:
        replayed = play_film(
            video.frames(), Note(truth["players"], HouseRules.parse(truth["rules"])), truth["stand_at"]
        )
    with tempfile.TemporaryDirectory() as folder:
        throws, delays, questions = through_the_page(film, truth, network, Path(folder))
    same = throws == [(throw.player, throw.faces) for throw in replayed.throws]
    late = float(np.percentile(delays, 95, method="higher"))
    click.echo(f"{len(throws)} throws, {'' if same else 'NOT '}as in replay; {questions} questions")
    click.echo(f"From rest to the scoreboard: median {np.median(delays):.2f} s, 95th percentile {late:.2f} s")
    sys.exit(not same or (network == "fast" and late >= TARGET_S))


if __name__ == "__main__":
    main()
