"""Takes the manual's screenshots, or every screen at every size. The camera's pictures in them are rendered.

python -m tests.page.screenshots                 # into docs/images
python -m tests.page.screenshots --all FOLDER    # to look over after a change
"""

import io
import tempfile
import threading
from pathlib import Path
from unittest.mock import patch

import click
import cv2
from PIL import Image

from benchmarks.scripted.tray import ScriptedTray
from device.panel.lights import lights_for
from device.rules.moves import Throw
from device.storage.record import Source
from tests.page.browser import LANDSCAPE, LAPTOP, PHONE, PORTRAIT, TELEVISIONS, Tablet
from tests.page.rig import Rig
from tests.page.tour import EIGHT, LONG_NAMES, TWENTY, TWO, play_at_random, television_tour, tour
from tests.web.fake_tray import FakeTray
from vision.reading import Doubt, Reading, Reason
from vision.views import annotate

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SIZES = (LANDSCAPE, PORTRAIT, LAPTOP, PHONE)
MANUAL = {
    (TWO, "play-virtual", LANDSCAPE, "light"): "playing",
    (TWO, "new-game", LANDSCAPE, "light"): "new-game",
    (TWO, "correct", LANDSCAPE, "light"): "correcting",
    (TWO, "play-finish", LANDSCAPE, "light"): "finish",
    (EIGHT, "play-cargo", LANDSCAPE, "dark"): "night",
    (TWO, "play-cargo", PHONE, "light"): "phone",
}


class PicturedTray(FakeTray):
    """Its pictures show the dice that it is said to see, and its lights follow the game."""

    def __init__(self, table, camera):
        super().__init__(table, camera)
        self._scene = ScriptedTray(seed=3)
        self._drawing = threading.Lock()
        table.subscribe(self._light_up)

    def _light_up(self, snapshot):
        self.lights = {name: str(light) for name, light in lights_for(snapshot, self.status).items()}
        self._changed()

    def _throw(self, faces, **how):
        crew = self.table.snapshot.game.turn.crew
        self._scene = ScriptedTray(seed=3)
        if crew:
            self._scene.throw(*crew)
            self._scene.set_aside(*crew)
        dice = self._scene.throw(*faces, **how)
        self._scene.wait(1)
        return dice

    def sees(self, *faces, **marks):
        self._throw(faces)
        return self.table.play([Throw(faces)], Source.CAMERA, picture=self.picture(), **marks)

    def asks(self, *faces, **question):
        leaning = self._throw(faces, lands="cocked")[-1]
        self._doubt = Doubt(Reason.COCKED, *leaning.place, self._scene.appearance.dice.size)
        super().asks(*faces, **question)

    def picture(self, **kind):
        with self._drawing:
            return _jpeg(self._scene.picture())

    def question_picture(self):
        with self._drawing:
            return _jpeg(annotate(self._scene.picture(), Reading(doubts=(self._doubt,))))

    def propose_outline(self):
        width, height = self._scene.appearance.picture_size
        return [(x / width, y / height) for x, y in self._scene.outline]


def _jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


def _take(names, shots):
    """`shots(scene)` gives the size, colours and file of each screenshot wanted of a scene."""
    with (
        tempfile.TemporaryDirectory() as folder,
        patch("web.access.is_loopback", lambda: False),
        Rig(Path(folder), tray_type=PicturedTray) as rig,
        Tablet(rig.port) as tablet,
    ):
        for scene in tour(rig, tablet, names):
            for size, colours, path in shots(scene):
                tablet.resize(size)
                tablet.set_colours(colours)
                tablet.page.wait_for_timeout(150)  # for pictures to be decoded and words fitted
                _save(tablet.page.screenshot(), path)


def _television(path):
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        rig.new_game(*TWENTY, round_limit=5)
        play_at_random(rig, lambda game: game.round == 4 and game.turn.player == "Florence")
        rig.play("65123")
        with Tablet(rig.port, TELEVISIONS[0], path="tv") as television:
            television.page.wait_for_timeout(500)
            _save(television.page.screenshot(), path)


def _save(png, path):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    if path.parent == IMAGES and path.stem != "playing":  # smaller, but the README's picture keeps its smooth sky
        picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
    picture.save(path, optimize=path.parent == IMAGES)


@click.command(help=__doc__)
@click.option("--all", "folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder):
    (folder or IMAGES).mkdir(parents=True, exist_ok=True)
    _television((folder or IMAGES) / "television.png")
    for players in (2, 8, 20) if folder else ():
        with (
            tempfile.TemporaryDirectory() as data,
            Rig(Path(data), tray_type=PicturedTray) as rig,
            Tablet(rig.port, TELEVISIONS[0], path="tv") as television,
        ):
            for scene in television_tour(rig, television, LONG_NAMES[:players]):
                television.page.wait_for_timeout(150)
                _save(television.page.screenshot(), folder / f"{players}-tv-{scene}.png")
    for names, colours in ((TWO, "light"), (LONG_NAMES if folder else EIGHT, "dark")):

        def everything(scene, names=names, colours=colours):
            return [(size, colours, folder / f"{len(names)}-{size[0]}-{scene}.png") for size in SIZES]

        def manual(scene, names=names):
            return [(*key[2:], IMAGES / f"{file}.png") for key, file in MANUAL.items() if key[:2] == (names, scene)]

        _take(names, everything if folder else manual)


if __name__ == "__main__":
    main()
