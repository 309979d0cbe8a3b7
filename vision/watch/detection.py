"""What is seen in a frame, as plain data. Nothing else is taken from the picture."""

from typing import NamedTuple, TypeAlias

from vision.reading import Die, Reason

BLIND_S = 1.5
"""A camera that sends nothing new for this long can miss a whole throw."""


Colour: TypeAlias = tuple[float, float, float]
"""Logs of brightness, of red over green and of blue over green. The first counts for less: shadows change it."""


class Detection(NamedTuple):
    """One die in one frame. The fields that `Die` has too mean the same."""

    x: float
    y: float
    size: float
    presence: float
    whole: float
    flat: float
    chances: tuple[float, ...]
    checked: bool = False
    """It was seen twice in one place, so its pips have been counted and `doubt` is the reader's verdict."""
    still: bool = False
    """Its pixels have not changed since the frame before."""
    doubt: Reason | None = None
    symbol: float = 0.0
    colour: Colour = (0, 0, 0)
    askew: float = 0.0
    """By how many sides its top is out of place for a flat die, judged by the others. It is 0 if they cannot say."""

    @classmethod
    def of(cls, die: Die, colour: Colour, askew: float, *, checked: bool, still: bool) -> "Detection":
        """Rounded, to keep recordings small."""
        x, y, size = (round(length, 1) for length in (die.x, die.y, die.size))
        presence, whole, flat, symbol = (round(each, 4) for each in (die.presence, die.whole, die.flat, die.symbol))
        chances, askew = tuple(round(chance, 4) for chance in die.chances), round(askew, 2)
        return cls(x, y, size, presence, whole, flat, chances, checked, still, die.doubt, symbol, colour, askew)

    def with_logo_as(self, face: int) -> "Detection":
        """A logo is taken for that face."""
        chances = tuple(float(each == face) for each in range(1, 7))
        if self.doubt is Reason.LOGO:
            return self._replace(presence=1.0, chances=chances, doubt=None)
        return self._replace(chances=chances) if self.symbol > 1 / 2 else self

    @property
    def value(self) -> int:
        return self.chances.index(max(self.chances)) + 1

    @property
    def die(self) -> Die:
        place, sure = (self.x, self.y, self.size), self.presence * max(self.chances)
        return Die(self.value, *place, sure, (), self.doubt, None, self.chances, flat=self.flat, symbol=self.symbol)


class Observation(NamedTuple):
    """One frame."""

    t: float
    detections: tuple[Detection, ...] | None = None
    """None if the frame says nothing new: it is dark, or may be a repeat of the one before."""
    moved: bool = False
    """Something in the tray has changed since the frame before."""
    blind: bool = False
    """The picture has been black, frozen or missing for `BLIND_S`."""
