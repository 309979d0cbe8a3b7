"""What the reader says of a picture. Places and sizes are in that picture's pixels."""

from dataclasses import dataclass, replace
from enum import StrEnum

from vision.frame import Point

_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))

LAYOUTS: dict[int, tuple[tuple[int, int], ...]] = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}
"""Where the pips of each value lie, as (column, row) on a face's three-by-three grid."""


class Reason(StrEnum):
    """Why part of a picture is in doubt."""

    UNCLEAR = "unclear"
    COCKED = "cocked"
    STACKED = "stacked"
    HIDDEN = "hidden"
    STRAY_PIPS = "stray_pips"
    COUNT = "count"
    LOGO = "logo"
    NUMERAL = "numeral"


@dataclass(frozen=True)
class Pip:
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Die:
    """A die's top face: its best value, its centre and the length of its side."""

    value: int
    x: float
    y: float
    size: float
    confidence: float
    pips: tuple[Pip, ...] = ()
    doubt: Reason | None = None
    rise: Point | None = None
    """From the centre of its bottom to that of its top, in sides: which side faces show, and how much."""
    chances: tuple[float, ...] = ()
    """Of the values 1 to 6, summing to 1."""
    presence: float = 1.0
    """The chance that it is a pip die."""
    flat: float = 1.0
    """The chance that it lies flat on the floor: neither cocked nor stacked."""
    whole: float = 1.0
    """The chance that nothing covers its top face."""
    symbol: float = 0.0
    """The chance that its top face shows a logo in place of pips. `chances` count that as a 1."""


@dataclass(frozen=True)
class Doubt:
    """A place that someone should look at: a doubtful die, or something that may be a die."""

    reason: Reason
    x: float
    y: float
    size: float


@dataclass(frozen=True)
class Reading:
    dice: tuple[Die, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """One for each die with a `doubt`, and one for each suspect place that is not among the dice."""

    @property
    def faces(self) -> list[int]:
        return sorted(die.value for die in self.dice)

    @property
    def sure(self) -> bool:
        return not self.doubts

    def with_logo_as(self, value: int) -> "Reading":
        """The same reading once it is known which face the logo stands for."""

        def told(die: Die) -> Die:
            chances = [die.chances[0] - die.symbol, *die.chances[1:]]
            chances[value - 1] += die.symbol
            return replace(die, value=value, chances=tuple(chances), doubt=None)

        dice = tuple(told(die) if die.doubt is Reason.LOGO else die for die in self.dice)
        return Reading(dice, tuple(doubt for doubt in self.doubts if doubt.reason is not Reason.LOGO))
