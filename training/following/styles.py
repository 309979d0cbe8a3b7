"""The ways in which dice arrive in the tray. Each lets go of the dice, which end on the faces that they have now."""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from training.following.hands import Hands
from training.following.world import Cover, Die, World

Release: TypeAlias = Callable[[Die, float], None]
"""Told as each die is let go, with the time until the next."""
Style: TypeAlias = Callable[[Hands, Sequence[Die], Release, tuple[float, float]], None]
"""The last argument is the place aimed at."""

STYLES: dict[str, tuple[Style, float]] = {}


def style(weight: float) -> Callable[[Style], Style]:
    def register(act: Style) -> Style:
        STYLES[act.__name__] = act, weight
        return act

    return register


def _let_go(
    hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float], *, far: float, gap: float = 0.0,
    start: tuple[float, float] | None = None,
) -> None:  # fmt: skip
    """`far` is about how far they would roll, and `gap` about the time between them."""
    world, rng, fan = hands.world, hands.rng, hands.rng.scale(0.08, 0.5)
    x, y = start or (world.hand.x, world.hand.y)
    speed = math.sqrt(2 * world.room.friction * far) * hands.person.strength
    for die in dice:
        face = die.face
        if die not in world.dice:
            die.x, die.y = world.free_spot(x, y, 0.5)
            die.face, die.raised = rng.randint(1, 6), rng.uniform(0, 0.5) * min(1, far / 5)
        die.x, die.y = world.inside(die.x, die.y)
        angle = math.atan2(aim[1] - y, aim[0] - x) + rng.gauss(0, fan) if far > 1.5 else rng.angle()
        world.roll(die, angle, speed * rng.uniform(0.65, 1.25), face)
        die.handled, wait = False, 0 if die is dice[-1] else gap * rng.uniform(0.5, 1.5)
        release(die, wait)
        if wait:
            world.wait(wait)


def _wind_up(hands: Hands, aim: tuple[float, float]) -> None:
    hands.go(*hands.world.inside(*hands.behind(*aim, hands.rng.uniform(3, 12)), hands.rng.uniform(-3, 2)))


@style(12)
def toss(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    _wind_up(hands, aim)
    _let_go(hands, dice, release, aim, far=hands.rng.scale(4, 50), gap=hands.rng.choice([0, 0, 0.02]))


@style(1.5)
def lob(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    """The dice fall from above the picture and scatter, with no hand near."""
    world, rng = hands.world, hands.rng
    hands.leave()
    height, spread = rng.uniform(0.3, 1.2), rng.scale(0.5, 3)
    for die in dice:
        (die.x, die.y), die.raised = world.free_spot(*aim, spread), height
        face, die.face = die.face, rng.randint(1, 6)
        world.roll(die, rng.angle(), math.sqrt(2 * world.room.friction * rng.scale(1, 12)), face)
        release(die, 0)


@style(1.5)
def shake(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    """Dice may show between the fingers."""
    world, rng, hand = hands.world, hands.rng, hands.world.hand
    hands.go(*world.spot())
    peeping, raised = rng.choice([0, 0, 0.3, 0.9]), rng.uniform(0.1, 0.45)
    for stroke in range(rng.randint(3, 10)):
        shown = [die.showing(rng.randint(1, 6)) for die in dice if rng.happens(peeping)]
        _lay_on_hand(hands, shown, raised)
        reach = rng.uniform(0.5, 2) * (-1) ** stroke
        world.move_hand(hand.x + reach, hand.y + reach * rng.uniform(-1, 1), rng.uniform(0.08, 0.2))
        world.dice, hand.carried = [die for die in world.dice if die not in shown], []
    _let_go(hands, dice, release, aim, far=rng.scale(3, 30))


def _lay_on_hand(hands: Hands, dice: Sequence[Die], raised: float) -> None:
    world = hands.world
    x, y = world.room.width / 2, world.room.height / 2
    World(world.room, world.rng).huddle(dice, x, y)  # on a hand, neither the rim nor other dice are in the way
    for die in dice:
        die.x, die.y = die.x + world.hand.x - x, die.y + world.hand.y - y
        die.raised, die.on_hand = raised, True
        world.dice.append(die)
        world.hold(die)


@style(2.5)
def palm(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    world, rng, hand = hands.world, hands.rng, hands.world.hand
    faces, raised, opens_late = [die.face for die in dice], rng.uniform(0.1, 0.5), rng.happens(0.35)
    for die in dice:
        die.face = rng.randint(1, 6)
    if opens_late:
        hands.go(*world.spot())
    _lay_on_hand(hands, dice, raised)
    if not opens_late:
        hands.go(*world.spot(), rng.scale(1, 2))
    hand.tremor = rng.choice([0, rng.scale(0.02, 0.3)])
    hands.pause(0.3, 2.2)
    if rng.happens(0.5):
        hands.go(*hands.behind(hand.x, hand.y, rng.uniform(-3, 3)))
    hand.carried, hand.tremor = [], 0
    for die, face in zip(dice, faces, strict=True):
        die.face = face
    if rng.happens(0.4):
        world.dice = [die for die in world.dice if die not in dice]
        hands.pause(0.05, 0.6)
    _let_go(hands, dice, release, aim, far=rng.scale(2, 18))


def _linger(hands: Hands, dice: Sequence[Die], seconds: float) -> None:
    """The hand or cup stays where it is, or draws back until only its edge or a fingertip is over a die."""
    world, rng, hand = hands.world, hands.rng, hands.world.hand
    if rng.happens(0.5):
        world.wait(rng.uniform(0.05, 0.4))
        hand.finger = rng.choice([0.0, 0.0, rng.uniform(1, 3)])
        nearest = min(dice, key=lambda die: math.dist((die.x, die.y), hand.shoulder))
        hands.touch(nearest, hand.radius + hand.finger + rng.uniform(-1.5, 0.4))
    world.wait(seconds)


@style(7)
def drop(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    hands.go(*aim)
    fingers = hands.behind(*aim, -hands.rng.uniform(0, 1.8))
    _let_go(hands, dice, release, aim, far=hands.rng.scale(0.1, 3), start=fingers)
    _linger(hands, dice, hands.rng.uniform(0.1, 2))


@style(8)
def pour(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    """Some may stay under the cup until it is taken away."""
    rng = hands.rng
    hands.go(*hands.world.inside(*hands.behind(*aim, rng.uniform(1, 6))))
    hands.pause(0.1, 0.6)
    mouth = hands.behind(hands.world.hand.x, hands.world.hand.y, -rng.uniform(0, 2))
    _let_go(hands, dice, release, aim, far=rng.scale(0.5, 8), gap=rng.scale(0.01, 0.1), start=mouth)
    _linger(hands, dice, rng.uniform(0.05, 1.8))


@style(1.2)
def open_cup(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    """Some dice show in a cup that is held over the tray, and show other faces after each rattle."""
    world, rng, hand = hands.world, hands.rng, hands.world.hand
    hands.go(*world.spot())
    raised = rng.uniform(0.1, 0.45)
    for _ in range(rng.randint(1, 3)):
        shown = [die.showing(rng.randint(1, 6)) for die in dice[: rng.randint(1, len(dice))]]
        _lay_on_hand(hands, shown, raised)
        hands.pause(0.1, 1.5)
        world.move_hand(hand.x + rng.gauss(0, 1), hand.y + rng.gauss(0, 1), rng.uniform(0.1, 0.3))
        world.dice, hand.carried = [die for die in world.dice if die not in shown], []
        hands.pause(0.05, 0.5)
    pour(hands, dice, release, aim)


@style(6)
def slam(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    """The dice are left under a cup, which may stand a while before it is lifted."""
    world, rng = hands.world, hands.rng
    spots = [world.spot(2.5) for _ in range(rng.choice([1, 6, 6]))]
    x, y = max(spots, key=lambda at: min((math.dist(at, (die.x, die.y)) for die in world.dice), default=0))
    hands.go(x, y)
    seconds = rng.scale(0.25, 2)
    world.huddle(dice, x, y)
    for die in dice:
        release(die, 0)
    radius = max(math.dist((x, y), (die.x, die.y)) for die in dice) + 0.6
    lifting = rng.scale(0.05, 0.8)
    cup = Cover(x, y, radius, hands.off_tray(radius + 6), world.t - 1, world.t + seconds + lifting, lifting)
    world.covers.append(cup)
    if rng.happens(0.3):
        hands.leave(wait=False)
    world.wait(seconds)


@style(1.2)
def trickle(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    _wind_up(hands, aim)
    _let_go(hands, dice, release, aim, far=hands.rng.scale(1, 14), gap=hands.rng.scale(0.08, 0.8))


@style(1.2)
def tower(hands: Hands, dice: Sequence[Die], release: Release, aim: tuple[float, float]) -> None:
    hands.leave()
    hands.pause(0.2, 1)
    mouth = hands.off_tray(-hands.rng.uniform(0.5, 4), seat=round(hands.person.seat / math.pi) * math.pi)
    _let_go(hands, dice, release, aim, far=hands.rng.scale(1.6, 12), gap=hands.rng.scale(0.02, 0.3), start=mouth)
