"""What a game leaves behind for whoever has to find out why it failed."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.soak.tally import Failure
from device.cameras.virtual import VirtualTray
from device.pipeline import Pipeline
from device.recorder.matroska import write_video
from vision.frame import Frame

SHEET_S = 9.0
COLUMNS, ROWS = 7, 6
TILE = (280, 210)
FILM_QUALITY = 92


@dataclass(frozen=True)
class Wishes:
    sheets: Path | None = None
    films: Path | None = None
    verbose: bool = False


class Evidence:
    def __init__(self, seed: int, tray: VirtualTray, wishes: Wishes) -> None:
        self._seed, self._tray, self._wishes = seed, tray, wishes
        self._states: list[tuple[float, str]] = []
        self._film: list[tuple[float, bytes]] = []
        self._status = ""

    def say(self, t: float, words: str) -> None:
        if self._wishes.verbose:
            print(f"{t:7.2f} {words}")

    def see(self, frame: Frame, pipeline: Pipeline) -> None:
        if self._wishes.sheets or self._wishes.verbose:
            status = pipeline.status
            self._states.append((frame.t, status.state))
            words = f"{status.state} {status.question.text if status.question else status.hint or ''}"
            if words != self._status:
                self._status = words
                self.say(frame.t, f"{'':40}tray: {words}")
        if self._wishes.films:
            jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, FILM_QUALITY])[1]
            self._film.append((frame.t, jpeg.tobytes()))

    def keep(self, failure: Failure) -> None:
        """Saves a contact sheet of the seconds before the failure, each frame marked with the tray's state."""
        self.say(failure.t, str(failure))
        if not self._wishes.sheets or not self._states:
            return
        recent = [(t, state) for t, state in self._states if t > failure.t - SHEET_S]
        tiles = []
        for index in np.linspace(0, len(recent) - 1, COLUMNS * ROWS).round().astype(int):
            t, state = recent[index]
            tile = cv2.resize(self._tray.picture(t), TILE, interpolation=cv2.INTER_AREA)
            cv2.rectangle(tile, (0, 0), (130, 16), (0, 0, 0), cv2.FILLED)
            cv2.putText(tile, f"{t:.2f} {state}", (2, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255))
            tiles.append(tile)
        sheet = np.vstack([np.hstack(tiles[row * COLUMNS : (row + 1) * COLUMNS]) for row in range(ROWS)])
        self._wishes.sheets.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(self._wishes.sheets / f"seed-{self._seed}-at-{failure.t:.0f}.png"), sheet)

    def close(self, setting: dict[str, object]) -> None:
        """Saves the game's film, with what `replay` must be told."""
        if not self._wishes.films or not self._film:
            return
        self._wishes.films.mkdir(parents=True, exist_ok=True)
        path, (height, width) = self._wishes.films / f"seed-{self._seed}.mkv", self._tray.picture().shape[:2]
        with path.open("wb") as file:
            seconds = self._film[-1][0] + 1 / self._tray.fps
            write_video(file, self._film, count=len(self._film), seconds=seconds, size=(width, height))
        path.with_suffix(".json").write_text(json.dumps(setting))
