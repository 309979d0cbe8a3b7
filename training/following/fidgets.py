"""What happens between throws. None of it is a throw."""

import math
from collections.abc import Callable
from typing import NamedTuple

from device.rules.game import Phase
from device.rules.house import DICE
from training.following.colours import choose_colours
from training.following.habits import Act, throw_once_too_often
from training.following.hands import middle
from training.following.players import Players
from training.following.styles import STYLES
from training.following.world import Cover, Die


class Fidget(NamedTuple):
    act: Act
    chance: float
    possible: Callable[[Players], object]


FIDGETS: dict[str, Fidget] = {}


def fidget(chance: float, when: Callable[[Players], object] = lambda players: players.lying) -> Callable[[Act], Act]:
    """`chance` is that of its coming before a throw, when it is possible."""

    def register(act: Act) -> Act:
        FIDGETS[act.__name__] = Fidget(act, chance, when)
        return act

    return register


def _always(_: Players) -> bool:
    return True


def _between_turns(players: Players) -> bool:
    return players.opening and players.count == DICE and bool(players.crew + players.loose)


def _some(players: Players) -> list[Die]:
    """The loose dice, or all, or any."""
    lying = players.lying
    loose = [die for die in players.loose if die in lying]
    return players.rng.choice([loose or lying, lying, players.rng.sample(lying, players.rng.randint(1, len(lying)))])


@fidget(0.05, when=_always)
def hover(players: Players) -> None:
    """A hand wanders over the tray, and may come to rest on the dice."""
    players.world.hand.tremor = players.rng.choice([0, 0.05, 0.5])
    for _ in range(players.rng.randint(1, 3)):
        players.hands.go(*players.world.spot(), players.rng.scale(1, 3))
        players.hands.pause(0.05, 2)
    if players.lying and players.rng.happens(0.2):
        players.world.hand.tremor = 0
        players.hands.go(*middle(_some(players)))
        players.hands.pause(2, 60)


@fidget(0.04)
def point(players: Players) -> None:
    hand = players.world.hand
    hand.finger = players.rng.uniform(1.5, 3)
    for die in _some(players)[:3]:
        players.hands.touch(die, hand.radius + hand.finger + players.rng.uniform(-0.6, 0.6))
        players.hands.pause(0.15, 1.2)


@fidget(0.06)
def nudge(players: Players) -> None:
    players.may_hurry(0.1)
    for die in _some(players)[: players.rng.choice([1, 1, 2])]:
        players.hands.shift(die, *players.world.free_spot(die.x, die.y, players.rng.scale(0.3, 3), but=die))


@fidget(0.01)
def flick(players: Players) -> None:
    """A die is sent sliding, and keeps its face."""
    die = players.rng.choice(players.lying)
    players.hands.touch(die, players.world.hand.radius + 0.4)
    angle, speed, die.handled = players.rng.angle(), players.rng.uniform(4, 14), True
    players.world.roll(die, angle, speed, 0)
    players.world.settle()


@fidget(0.03)
def fiddle(players: Players) -> None:
    """A die is turned on the spot."""
    die = players.rng.choice(players.lying)
    players.hands.touch(die)
    die.turned_at, die.handled = players.world.t + players.rng.uniform(0.3, 1.2), True
    while players.world.t < die.turned_at:
        die.x, die.y = die.x + players.rng.gauss(0, 0.04), die.y + players.rng.gauss(0, 0.04)
        players.world.wait(0.1)


@fidget(0.012, when=lambda players: players.count > 2 and set(players.loose) & set(players.lying))
def spin(players: Players) -> None:
    """A die that has been counted is spun like a top."""
    world, rng = players.world, players.rng
    die = rng.choice([die for die in players.loose if die in players.lying])
    players.hands.touch(die)
    players.hands.pause(0.1, 0.5)
    die.handled, die.lie, die.spins_until = True, "flat", world.t + rng.scale(0.5, 4)
    world.roll(die, rng.angle(), rng.scale(2, 12), rng.randint(1, 6))
    players.hands.leave(wait=False)
    world.settle()


def _turn_to(players: Players, die: Die, face: int) -> None:
    """Under the fingers, or by picking it up."""
    hands, world, rng = players.hands, players.world, players.rng
    if rng.happens(0.4):
        hands.pick(die)
        die.face = face
        hands.put_down([die], *world.free_spot(die.x, die.y, rng.scale(0.2, 1.5)))
        return
    hands.touch(die)
    hands.pause(0.1, 0.6)
    die.face, die.lie, die.handled = face, "flat", True
    die.x, die.y = world.free_spot(die.x, die.y, rng.choice([0.02, 0.5]), but=die)
    hands.pause(0.05, 0.4)


@fidget(0.02, when=lambda players: set(players.loose) & set(players.lying))
def turn_over(players: Players) -> None:
    """A die that has been counted is idly turned to another face."""
    die = players.rng.choice([die for die in players.loose if die in players.lying])
    _turn_to(players, die, players.world.beside(die.face))


@fidget(0.3, when=lambda players: any(die.lie == "cocked" for die in players.lying))
def lay_flat(players: Players) -> None:
    """A leaning die that was answered for is laid flat afterwards, perhaps on its other face."""
    die = next(die for die in players.lying if die.lie == "cocked")
    players.hands.pause(0.5, 2)
    _turn_to(
        players, die, players.world.beside(die.face) if die in players.loose and players.rng.happens(0.5) else die.face
    )


@fidget(0.45, when=lambda players: any(die.lie == "stacked" for die in players.lying))
def unstack(players: Players) -> None:
    """The top die of a pile, or of a stack that was answered for, is lifted or pushed off."""
    hands, top = players.hands, next(die for die in players.lying if die.lie == "stacked")
    hands.pause(0.5, 2)
    spot = players.world.free_spot(top.x, top.y, players.rng.scale(1, 4), but=top)
    if players.rng.happens(0.4):
        hands.shift(top, *spot)
    else:
        hands.pick(top)
        hands.put_down([top], *spot)


@fidget(0.055)
def sort(players: Players) -> None:
    """Dice are lined up in order."""
    players.may_hurry(0.5)
    (x, y), step, upright = players.world.spot(), players.rng.uniform(1.1, 1.7), players.rng.happens(0.3)
    dice = sorted(_some(players), key=lambda die: die.face)
    if at_once := players.rng.happens(0.1):
        players.hands.gather(dice)
    for number, die in enumerate(dice):
        offset = (number - len(dice) / 2) * step
        there = players.world.free_spot(x + offset * (not upright), y + offset * upright, 0.03, but=die)
        if at_once:
            players.hands.put_down([die], *there)
        else:
            players.hands.shift(die, *there)


@fidget(0.04)
def sweep(players: Players) -> None:
    players.may_hurry(0.2)
    players.hands.sweep(_some(players))


@fidget(0.015)
def tilt(players: Players) -> None:
    """An edge of the tray is lifted or the table is jolted, and the dice slide with no hand on them."""
    world, rng = players.world, players.rng
    way, far, lag = rng.angle(), rng.scale(0.3, 10), rng.choice([0, rng.uniform(0, 0.15)])
    for die in rng.sample(players.lying, len(players.lying)):
        speed, die.handled = math.sqrt(2 * world.room.friction * world.room.grip * far * rng.uniform(0.5, 1)), True
        world.roll(die, way + rng.gauss(0, 0.15), speed, 0)
        world.wait(lag * rng.random())
    world.settle()


@fidget(0.007, when=_between_turns)
def tumble(players: Players) -> None:
    """The dice turn over as the tray is tipped, or as they are shoved towards the next player."""
    world, rng, hands, dice = players.world, players.rng, players.hands, players.lying
    way, far, turning = rng.angle(), rng.scale(1.5, 12), rng.uniform(0.2, 1)
    if dice and rng.happens(0.6):
        x, y = middle(dice)
        hands.go(x - 3 * math.cos(way), y - 3 * math.sin(way))
        world.send_hand(x + 2 * math.cos(way), y + 2 * math.sin(way), rng.uniform(0.2, 0.6))
    for die in dice:
        speed, die.handled = math.sqrt(2 * world.room.friction * far * rng.uniform(0.5, 1)), True
        world.roll(die, way + rng.gauss(0, 0.25), speed, rng.randint(1, 6) * rng.happens(turning))
        world.wait(rng.uniform(0, 0.1))
    world.settle()


@fidget(0.008)
def show(players: Players) -> None:
    """A die is held up and turned in the fingers, and then put back as it was."""
    world, rng, hands, die = players.world, players.rng, players.hands, players.rng.choice(players.lying)
    hands.pick(die)
    hands.go(*world.spot())
    for _ in range(rng.randint(1, 3)):
        shown = die.showing(rng.randint(1, 6))
        (shown.x, shown.y), shown.raised, shown.on_hand = (world.hand.x, world.hand.y), rng.scale(0.15, 1.2), True
        world.dice.append(shown)
        hands.pause(0.2, 1.2)
        world.dice.remove(shown)
    hands.put_down([die], *world.free_spot(die.x, die.y, rng.scale(0.2, 2)))


def _loose_dice_lie(players: Players) -> bool:
    return not players.opening and bool(players.loose) and set(players.loose) <= set(players.lying)


@fidget(0.005, when=_loose_dice_lie)
def strays(players: Players) -> None:
    """Spare dice, or another player's, are put or tossed in while those that are to be thrown lie untouched."""
    rng, hands = players.rng, players.hands
    colours = rng.choice([hands.person.colours, choose_colours(rng)])[: rng.choice([1, 2, min(players.count, 4)])]
    dice = [Die(rng.randint(1, 6), hands.person.die_size, colour=colour) for colour in colours]
    if rng.happens(0.4):
        hands.lay_out(dice)
    else:
        _drop_in(players, dice)
    hands.leave()
    hands.pause(1, 3)
    if rng.happens(0.5):
        hands.gather(dice)


@fidget(0.008, when=lambda players: _loose_dice_lie(players) and _flat_crew(players))
def roll_crew(players: Players) -> None:
    """A kept die or two are rolled idly, and then set right."""
    rng, hands, crew = players.rng, players.hands, _flat_crew(players)
    dice = rng.sample(crew, min(len(crew), rng.choice([1, 1, 2])))
    hands.gather(dice)
    _drop_in(players, rolled := [die.showing(rng.randint(1, 6)) for die in dice])
    players.look()
    hands.gather(rolled)
    hands.lay_out(dice)


@fidget(0.02, when=_loose_dice_lie)
def undone(players: Players) -> None:
    """A throw is taken back, and cargo may be laid out as it was. To the follower, Undo is like this pause."""
    rng, hands = players.rng, players.hands
    players.cue("pause")
    hands.gather(players.loose)
    _drop_in(players, rolled := [die.showing(rng.randint(1, 6)) for die in players.loose])
    players.look()
    players.cue("pause")
    hands.pause(0.3, 3)
    if not players.turn.cargo or rng.happens(0.6):
        players.loose = rolled
        return
    hands.gather(rolled)
    if rng.happens(0.5):
        hands.leave()
    hands.pause(0.1, 2)
    hands.lay_out(players.loose)
    hands.leave()
    players.look()


def _drop_in(players: Players, dice: list[Die]) -> None:
    """They roll, together or one after another, and may knock those that lie there. They are no throw."""
    world, rng = players.world, players.rng
    if rng.happens(0.65):
        aim = middle(players.lying) if players.lying and rng.happens(0.4) else world.spot()
        STYLES[rng.choice(["toss", "drop", "trickle"])][0](players.hands, dice, lambda *_: None, aim)
    else:
        players.hands.go(*world.spot(rng.choice([0, 2])))
        for die in dice:
            (die.x, die.y), die.raised = world.free_spot(world.hand.x, world.hand.y, 0.5), 0.1
            world.roll(die, rng.angle(), rng.scale(2, 25), rng.randint(1, 6))
    players.hands.leave(wait=False)
    world.settle()


def _flat_crew(players: Players) -> list[Die]:
    return [die for die in players.crew if die in players.lying and die.lie == "flat" and not die.covered]


@fidget(0.03, when=lambda players: len(_flat_crew(players)) > 1)
def pile(players: Players) -> None:
    """One kept die is put on another."""
    rng, (top, under) = players.rng, players.rng.sample(_flat_crew(players), 2)
    players.hands.pick(top)
    players.hands.put_down([top], under.x + rng.gauss(0, 0.1), under.y + rng.gauss(0, 0.1), on=under)


@fidget(0.025, when=lambda players: set(players.crew) & set(players.lying))
def tip(players: Players) -> None:
    """A kept die is tipped over, and usually set right."""
    world, hands = players.world, players.hands
    die = players.rng.choice([die for die in players.crew if die in players.lying])
    face, die.handled = die.face, True
    hands.touch(die)
    world.roll(die, players.rng.angle(), players.rng.uniform(2, 9), world.beside(face))
    world.settle()
    if players.rng.happens(0.5):
        hands.leave()
    hands.pause(0.1, 1.5)
    if players.rng.happens(0.85):
        hands.touch(die)
        (die.x, die.y), die.face = world.free_spot(die.x, die.y, 0.5, but=die), face
        hands.pause(0.1, 0.5)


@fidget(0.012, when=lambda players: players.loose and not players.opening)
def think_again(players: Players) -> None:
    """The dice are picked up, and put back as they were."""
    players.may_hurry(0.15)
    dice = [die for die in players.loose if die in players.lying]
    if dice:
        x, y = middle(dice)
        players.hands.gather(dice)
        if players.rng.happens(0.3):
            players.hands.leave()
        players.hands.pause(0.1, players.rng.choice([1, 1, 1, 1, 60]))
        players.hands.lay_out(dice, (x, y))


@fidget(0.01, when=lambda players: players.crew and not players.opening)
def crew_returns(players: Players) -> None:
    """Kept dice that were out of the tray are put back in it."""
    players.return_crew()


@fidget(0.04, when=_always)
def head(players: Players) -> None:
    """A head, a standing cup or a hand on the rim hides part of the tray."""
    world, rng, seat = players.world, players.rng, players.rng.angle()
    radius, seconds = rng.uniform(2, 7), rng.scale(1.2, rng.choice([6, 6, 6, 60]))
    x, y = players.hands.off_tray(rng.uniform(-5, 1), seat)
    world.covers.append(Cover(x, y, radius, players.hands.off_tray(radius + 6, seat), world.t, world.t + seconds))
    world.wait(seconds * rng.choice([1, 1, rng.random()]))


@fidget(0.03, when=_always)
def clutter(players: Players) -> None:
    """A small thing is put or tossed in the tray, or taken out. Some look just like a 1."""
    rng, things = players.rng, [thing for thing in players.world.dice if thing.likeness < 1]
    if things and rng.happens(0.7):
        players.hands.pick(things[0])
        return
    likeness = rng.choice([rng.uniform(0.1, 0.9), rng.uniform(0.9, 0.999)])
    thing = Die(1 if likeness > 0.9 else rng.choice([1, 1, 1, 2, 4]), rng.scale(0.6, 1.35), likeness=likeness)
    thing.colour = rng.choice([*players.hands.person.colours, *choose_colours(rng)])
    if rng.happens(0.7):
        players.hands.put_down([thing], *players.world.free_spot(*players.world.spot(1), 0.1))
    else:
        STYLES["toss"][0](players.hands, [thing], lambda *_: None, players.world.spot())
        players.world.settle()


@fidget(0.06, when=_always)
def shove(players: Players) -> None:
    """The tray or the camera is bumped."""
    world, rng = players.world, players.rng
    if rng.happens(0.4):
        players.hands.go(*players.hands.off_tray(rng.uniform(-1, 2)))
    world.bump()
    world.wait(0.3)


@fidget(0.05, when=_always)
def light(players: Players) -> None:
    """The light changes, and for a moment the picture may be poor."""
    world, rng = players.world, players.rng
    world.relit_until = world.t + rng.scale(0.1, 6)
    if rng.happens(0.3):
        world.blurred_until = world.t + rng.scale(0.1, 1)
        world.wait(0.5)


@fidget(0.015, when=_always)
def blind(players: Players) -> None:
    seconds = players.rng.scale(1.6, 12)
    players.go_blind(seconds)
    if players.rng.happens(0.2):
        shove(players)
    if players.lying and players.rng.happens(0.3):
        players.rng.choice([nudge, sort, sweep])(players)
        players.hands.leave()
    players.world.wait(seconds + 0.5)


@fidget(0.6, when=lambda players: _between_turns(players) and players.crew)
def handback(players: Players) -> None:
    """The kept dice are dropped back in for the next player, together or singly. Mostly they had been taken out."""
    if set(players.crew) <= set(players.lying) and players.rng.happens(0.7):
        return
    rng, kept, players.crew = players.rng, players.crew, []
    for handful in [kept] if rng.happens(0.8) else [[die] for die in kept]:
        players.hands.gather(handful)
        players.hands.pause(0.05, 2)
        _drop_in(players, dropped := [die.showing(rng.randint(1, 6)) for die in handful])
        players.loose += dropped


@fidget(0.05, when=_between_turns)
def put_back(players: Players) -> None:
    """The dice are gathered and laid in the tray for the next player: as they lay, or anyhow and a few at a time."""
    rng, dice = players.rng, players.crew + players.loose
    players.pick_up(dice)
    at_once = rng.choice([DICE, DICE, 1, 1, 2, 2, 2])
    if at_once < DICE and rng.happens(0.7):
        dice = [die.showing(rng.randint(1, 6)) for die in dice]
    leaves = rng.choice([0, 0.9]) if at_once == 1 else 0.95
    for first in range(0, len(dice), at_once):
        if rng.happens(leaves):
            players.hands.leave()
            players.hands.pause(0.1, 0.9)
        there = players.world.free_spot(*players.world.spot(), 0.1)
        players.hands.put_down(dice[first : first + at_once], *there, rng.uniform(0.5, 1.2))
    players.loose = dice


@fidget(
    0.06, when=lambda players: _between_turns(players) and not players.handing_over and 0 < len(players.loose) < DICE
)
def fourth_throw(players: Players) -> None:
    players.take_back(throw_once_too_often(players))


@fidget(
    0.02,
    when=lambda players: _between_turns(players) and players.game.phase is Phase.PLAYING and not players.handing_over,
)
def paused_throw(players: Players) -> None:
    players.cue("pause")
    players.take_over()
    players.begin()
    players.loose = players.throw(DICE)
    players.come_to_rest()
    players.look()
    players.cue("pause")
