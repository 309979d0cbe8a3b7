"""What holds for a whole simulated game: the tray, the camera, and how well the detector does there.

Lengths are in sides of a die. The detector's errors span those that `benchmarks.detector_errors` measures, and more.
"""

from dataclasses import dataclass

from training.following.colours import choose_colour
from training.randomness import RandomGenerator
from vision.watch.detection import Colour


@dataclass(frozen=True)
class Room:
    width: float
    height: float
    margin: float
    """How far beyond the rim dice are detected: next to nothing when the tray has an outline."""
    friction: float
    grip: float
    """How many times sooner a sliding die slows than a tumbling one."""
    stops_at: float
    """The speed at which a tumbling die flops down and lies still."""
    slides_at: float
    """About the speed below which a die slides instead of tumbling."""
    bounce: float
    gives: float
    """The share of a blow that a lying die takes on."""
    tips: float
    """The chance that a hard blow turns it over."""
    interval: float
    """Seconds between frames."""
    drops: float
    echoes: float
    """The share of frames that repeat the one before, and are not known to."""
    stalls: float
    """Short freezes, a second."""
    blur: float
    """How much of a die's chance of being found well is lost for each side a second."""
    on_edge: float
    """How often a tumbling die looks as if it leans."""
    at_first: float
    """How often a moving die is found before any has been measured, against how often it is later."""
    slant: tuple[float, float]
    """The change in log size across the tray."""
    rim: float
    """The share of a die that the near wall hides, when it lies against that."""
    size_error: float
    jitter: float
    nerve: float
    """The share of a die that can be hidden before it is usually missed."""
    lost_pips: float
    """The chance that a fingertip hides a pip of a die that looks whole."""
    flaws: float
    """The chance that a die at rest is hard to find or read."""
    leans: float
    """The chance that a die which lies flat is taken for cocked. It is greater for one set against the wall."""
    hand_ghosts: float
    marks: int
    """Places that are now and then taken for a die."""
    restless: float
    """The chance that a frame has changed for no reason: a television, a lamp's bands, noise."""
    unnoticed: float
    """The chance that the motion gate passes over a hand's moving."""
    hunts: float
    """The chance that the focus is lost when a hand comes or goes."""
    softness: float
    """The chance that a die is missed or misread while it is."""
    unevenness: float
    """How far from flat a die that lies flat usually looks."""
    wobble: float
    drift: float
    """How far a camera that is held in the hand wanders."""
    floor: Colour
    tints: float
    """How much the colours of like dice differ, by shade, glare and pips."""

    def shows(self, x: float, y: float) -> bool:
        return -self.margin < x < self.width + self.margin and -self.margin < y < self.height + self.margin


def choose_room(rng: RandomGenerator) -> Room:
    def sometimes(chance: float, low: float, high: float) -> float:
        return rng.scale(low, high) if rng.happens(chance) else 0.0

    width = rng.scale(9.5, 28)
    return Room(
        width=width,
        height=max(9, width * rng.uniform(0.6, 1)),
        margin=sometimes(0.25, 1, 5),
        friction=rng.scale(12, 120),
        grip=max(1.0, rng.scale(0.5, 8)),
        stops_at=rng.scale(1.5, 16),
        slides_at=rng.scale(1.3, 10),
        bounce=rng.uniform(0.3, 0.8),
        gives=min(rng.uniform(0.2, 1.2), 1),
        tips=sometimes(0.75, 0.1, 0.7),
        interval=1 / rng.choice([5, 7, 7, 7.5, 8, 8, 10, 10, 12, 12.5, 15, 15, 15, 15, 15, 15, 20, 20]),
        drops=sometimes(0.3, 0.02, 0.2),
        echoes=sometimes(0.25, 0.01, 0.5),
        stalls=sometimes(0.1, 0.003, 0.03),
        blur=rng.scale(0.002, 0.07),
        on_edge=min(rng.uniform(0.2, 1.3), 1),
        at_first=rng.choice([1, rng.random()]),
        slant=(rng.gauss(0, 0.08), rng.gauss(0, 0.12)),
        rim=sometimes(0.2, 0.1, 0.4),
        size_error=rng.scale(0.01, 0.055),
        jitter=rng.scale(0.008, 0.03),
        nerve=rng.uniform(0.3, 0.8),
        lost_pips=rng.scale(0.02, 0.3),
        flaws=0.001 + sometimes(0.06, 0.005, 0.04),
        leans=sometimes(0.15, 0.002, 0.02),
        hand_ghosts=sometimes(0.7, 0.005, 0.2),
        marks=rng.choice([1, 1, 1, 2, 2, 3, 7]) if rng.happens(0.15) else 0,
        restless=sometimes(0.25, 0.02, 1),
        unnoticed=sometimes(0.3, 0.1, 0.9),
        hunts=sometimes(0.12, 0.2, 1),
        softness=rng.uniform(0.3, 0.9),
        unevenness=rng.scale(0.0005, 0.025),
        wobble=sometimes(0.12, 0.04, 0.35),
        drift=sometimes(0.02, 0.05, 0.6),
        floor=choose_colour(rng),
        tints=rng.scale(0.008, 0.14),
    )
