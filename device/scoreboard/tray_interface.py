"""The tray as the scoreboard sees it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, Protocol

from device.panel.pages import Screen
from device.status import TrayStatus
from vision.frame import Image, Outline

Corners = list[tuple[float, float]]
"""As fractions of the picture's width and height."""


class Tray(Protocol):
    """Used from many threads. A method refuses by raising BadInput, IllegalMove or StorageError."""

    @property
    def view(self) -> tuple[Image, Outline | None] | None:
        """The latest picture, and the tray's outline in it."""

    @property
    def screen(self) -> Screen:
        """What the panel's display shows."""

    @property
    def status(self) -> TrayStatus: ...

    @property
    def camera(self) -> str:
        """pi, usb, file, virtual or none."""

    @property
    def outline(self) -> Corners | None: ...

    @property
    def lights(self) -> Mapping[str, str]:
        """on, off or blink, by name and in panel order."""

    @property
    def presses(self) -> Mapping[str, int]:
        """How often stand and undo have been pressed."""

    @property
    def has_stand_button(self) -> bool:
        """A real one."""

    @property
    def has_undo_button(self) -> bool: ...

    def subscribe(self, callback: Callable[[], None]) -> None:
        """It is called when any of the above has changed, and only queues."""

    def picture(self, *, whole: bool, annotated: bool) -> bytes | None:
        """A JPEG of the full frame. Unless `whole`, everything outside the tray is blanked."""

    def question_picture(self) -> bytes | None: ...

    def answer(self, question_id: int, faces: Sequence[int]) -> None: ...

    def dismiss(self, question_id: int) -> None: ...

    def reread(self) -> None: ...

    def propose_outline(self) -> Corners | None: ...

    def set_outline(self, corners: Corners | None) -> None: ...

    def test_light(self, name: str) -> None: ...

    def test_buttons(self) -> None:
        """For a while presses are counted and are not moves."""

    def stop_button_test(self) -> None: ...

    def wait_for_dice(self) -> None:
        """Returns once no throw is landing."""

    def claim_next_press(self, on_press: Callable[[], None], seconds: float, *, both: bool) -> None:
        """If Stand is pressed in time, or `both` buttons held, that only calls back. It replaces any earlier claim."""

    def virtual_throw(self, keep: int | None = None) -> None:
        """With `keep`, that cargo die stays and the other is thrown."""

    def virtual_press(self, button: Literal["stand", "undo"], long: bool) -> None: ...
