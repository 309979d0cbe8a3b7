"""Draws the manual's picture of following, from a rendered throw: `python -m tests.vision.watch.picture`."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.scripted.tray import ScriptedTray
from tests.device.referee.evening import Evening

OUT = Path(__file__).parents[3] / "docs" / "images" / "following.png"
YELLOW, WHITE, BLACK = (60, 220, 255), (255, 255, 255), (0, 0, 0)


def write(picture, text, x, y, scale=0.9, colour=WHITE):
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 2)
    left, base = round(x - width / 2), round(y)
    cv2.rectangle(picture, (left - 4, base - height - 4), (left + width + 4, base + 8), BLACK, cv2.FILLED)
    cv2.putText(picture, text, (left, base), cv2.FONT_HERSHEY_SIMPLEX, scale, colour, 2, cv2.LINE_AA)


def ring(picture, die, text, colour=WHITE):
    cv2.circle(picture, (round(die.x), round(die.y)), round(0.8 * die.size), colour, 3, cv2.LINE_AA)
    write(picture, text, die.x, die.y - die.size, colour=colour)


def main():
    evening, frames, chances = Evening(ScriptedTray(seed=4, fps=15)), [], []
    evening.throw(6, 5, 3, 2, 1)
    evening.pick_up(3, 2, 1)
    evening.wait()
    referee, began = evening.pipeline.referee, evening.tray.now
    evening.observed = lambda seen, frame: frames.append((seen.detections or (), frame.picture))
    evening.counted = lambda _: chances.extend(referee.pending.verdict.candidates)
    evening.throw(4, 3, 2)
    moving = [(found, picture) for found, picture in frames if len(found) == 5 and not all(d.still for d in found)]
    panels = detections, tracks, verdict = moving[1][1].copy(), frames[-1][1].copy(), frames[-1][1].copy()
    for each in moving[1][0]:
        ring(detections, each, f"{each.value}{'?' * bool(each.doubt)}")
    for each in (each for found, _ in frames for each in found if not each.still):
        cv2.circle(tracks, (round(each.x), round(each.y)), 6, YELLOW, cv2.FILLED, cv2.LINE_AA)
    for track in referee.follower.tracker.in_view:
        new, chance = track.born > began, sum(each.chance for each in chances if track in each.tracks)
        ring(tracks, track, "rolled" if new else "lay", YELLOW if new else WHITE)
        ring(verdict, track, f"{chance:.0%}", YELLOW if chance > 1 / 2 else WHITE)
    for panel, title in zip(panels, ("1. Detections", "2. Tracks", "3. Was it thrown?"), strict=True):
        write(panel, title, panel.shape[1] / 2, 56, 1.5)
    sheet = cv2.resize(np.hstack(panels), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    Image.fromarray(sheet[..., ::-1]).quantize(
        256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE
    ).save(OUT, optimize=True)


if __name__ == "__main__":
    main()
