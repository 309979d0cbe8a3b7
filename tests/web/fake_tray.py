"""A tray with no camera behind it, which a test steers by hand."""

import random
from dataclasses import replace

import cv2
import numpy as np

from device.panel.pages import screen_for
from device.rules.errors import IllegalMove
from device.rules.moves import Stand, Throw
from device.status import Question, TrayState, TrayStatus
from device.storage.record import Source

LIGHTS = ("ship", "captain", "crew", "mate", "throw_1", "throw_2", "throw_3", "stand", "attention")
PROPOSAL = [(0.2, 0.1), (0.8, 0.1), (0.8, 0.9), (0.2, 0.9)]


def jpeg(grey):
    return cv2.imencode(".jpg", np.full((240, 320, 3), grey, np.uint8))[1].tobytes()


TRAY_ONLY, WHOLE, ANNOTATED, QUESTION, THROWN = (jpeg(grey) for grey in (60, 90, 120, 150, 180))


class FakeTray:
    def __init__(self, table, camera="virtual", has_stand_button=True):
        self.table = table
        self.camera = camera
        self.has_stand_button = self.has_undo_button = has_stand_button
        self.status = TrayStatus(TrayState.NO_CAMERA if camera == "none" else TrayState.READY)
        self.outline = self.view = None
        self.lights = dict.fromkeys(LIGHTS, "off")
        self.presses = {"stand": 0, "undo": 0}
        self._subscribers = []
        self._claims = {}
        self._testing_buttons = False
        self._questions = 0
        self._random = random.Random(1)

    @property
    def screen(self):
        return screen_for(self.table.snapshot, self.status)

    # What a test does at the table.

    def show(self, **status):
        self.status = replace(self.status, **status)
        self._changed()

    def sees(self, *faces, **marks):
        return self.table.play([Throw(faces)], Source.CAMERA, picture=THROWN, **marks)

    def asks(self, *faces, doubtful=(0,), text="Is the ringed die right?"):
        self._questions += 1
        question = Question(self._questions, text, self.table.snapshot.game.turn.player, faces, doubtful)
        self.show(state=TrayState.QUESTION, question=question)

    def press(self, button):
        self.presses[button] += 1
        if button == "stand" and (claim := self._claims.pop("stand", None)):
            claim()
        elif not self._testing_buttons and button == "stand":
            self.table.play([Stand()], Source.BUTTON)
        elif not self._testing_buttons:
            self.table.undo(source=Source.BUTTON)
        self._changed()

    def hold_both(self):
        self._claims.pop("both", lambda: None)()

    # What the scoreboard asks of a tray.

    def subscribe(self, callback):
        self._subscribers.append(callback)

    def picture(self, *, whole, annotated):
        if self.camera == "none":
            return None
        return WHOLE if whole else ANNOTATED if annotated else TRAY_ONLY

    def question_picture(self):
        return QUESTION if self.status.question else None

    def answer(self, question_id, faces):
        self._check_question(question_id)
        if faces:
            self.sees(*faces)
        self.show(state=TrayState.READY, question=None)

    def wait_for_dice(self):
        """Its dice land at once."""

    def reread(self):
        if not self.status.can_reread:
            raise IllegalMove("There is nothing to read again.")
        self.show(can_reread=False)

    def propose_outline(self):
        return PROPOSAL

    def set_outline(self, corners):
        self.outline = corners
        self._changed()

    def test_light(self, name):
        self.lights = {each: "on" if each == name else "off" for each in LIGHTS}
        self._changed()

    def test_buttons(self, on):
        self._testing_buttons = on

    def claim_next_press(self, on_press, seconds, *, both):
        self._claims = {"both" if both else "stand": on_press} if seconds else {}

    def virtual_throw(self, keep=None):
        game = self.table.snapshot.game
        if self.camera != "virtual" or not game or not game.turn or not game.turn.to_throw:
            raise IllegalMove("There is nothing to throw.")
        faces = [self._random.randint(1, 6) for _ in range(1 if keep else game.turn.to_throw)]
        self.table.play([Throw(faces, keep)], Source.VIRTUAL, picture=THROWN)

    def virtual_press(self, button, long):
        if not long:
            self.press(button)
        elif button == "stand":
            self.table.rematch(source=Source.BUTTON)
        else:
            self.table.set_paused(not self.table.snapshot.paused, source=Source.BUTTON)

    def _check_question(self, question_id):
        if not self.status.question or self.status.question.id != question_id:
            raise IllegalMove("That question has been settled already.")

    def _changed(self):
        for subscriber in self._subscribers:
            subscriber()
