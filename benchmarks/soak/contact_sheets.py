"""Pictures of a game, for whoever has to find out why it failed."""

import json
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.counts import Failure
from benchmarks.soak.players import Film
from device.recorder.files import write_video
from vision.frame import Image

SHEET_S = 9.0
COLUMNS, ROWS = 7, 6
TILE = (280, 210)
FILM_QUALITY = 92


def contact_sheet(tray: ScriptedTray, times: Sequence[float]) -> Image:
    """There must be whole rows of times."""
    tiles = [cv2.resize(tray.picture(t), TILE, interpolation=cv2.INTER_AREA) for t in times]
    for t, tile in zip(times, tiles, strict=True):
        cv2.rectangle(tile, (0, 0), (54, 16), (0, 0, 0), cv2.FILLED)
        cv2.putText(tile, f"{t:.2f}", (2, 13), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255))
    return np.vstack([np.hstack(tiles[first : first + COLUMNS]) for first in range(0, len(tiles), COLUMNS)])


def save_sheet(film: Film, failure: Failure, folder: Path) -> None:
    """Saves the seconds before the failure."""
    times = np.linspace(max(0, failure.t - SHEET_S), failure.t, COLUMNS * ROWS).tolist()
    folder.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(folder / f"seed-{failure.seed}-at-{failure.t:.0f}.png"), contact_sheet(film.tray(), times))


def save_film(film: Film, folder: Path) -> None:
    """Saves the game's film, with what `replay` must be told."""
    truth, quality = film.truth, [cv2.IMWRITE_JPEG_QUALITY, FILM_QUALITY]
    jpegs = [(frame.t, cv2.imencode(".jpg", frame.picture, quality)[1].tobytes()) for frame in film.frames()]
    height, width = film.tray().picture().shape[:2]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"seed-{truth.seed}.mkv"
    write_video(path, jpegs, (width, height))
    setting = {"players": truth.players, "rules": truth.rules.to_json(), "tray": truth.outline}
    path.with_suffix(".json").write_text(json.dumps({**setting, "stand_at": truth.stand_at}))
