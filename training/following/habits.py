"""What can happen in a throw. Each habit ends with one more throw in the game, and says when it is possible."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from device.rules.game import Phase
from device.rules.house import DICE
from training.following.hands import middle
from training.following.players import Players
from training.following.world import Cover, Die

Act: TypeAlias = Callable[[Players], None]


class Habit(NamedTuple):
    act: Act
    weight: float
    possible: Callable[[Players], object]


HABITS: dict[str, Habit] = {}


def habit(weight: float, when: Callable[[Players], object] = lambda _: True) -> Callable[[Act], Act]:
    """`weight` is how often it is chosen among the habits that are possible."""

    def register(act: Act) -> Act:
        HABITS[act.__name__] = Habit(act, weight, when)
        return act

    return register


def _can_split(players: Players) -> bool:
    """Under Shifting Cargo the first of two cargo dice is a throw by itself."""
    return players.count > 1 and not players.may_shift


def _throw_all(players: Players, style: str | None = None, aim: tuple[float, float] | None = None) -> list[Die]:
    players.get_ready()
    players.begin()
    return players.throw(players.count, style, aim)


def _finish(players: Players) -> None:
    players.complete()
    players.look()


def _leave_lying(players: Players) -> None:
    players.come_to_rest()
    players.look()


def _meddle(players: Players, chance: float = 0.25) -> None:
    """Before the throw is whole, the tray is bumped, dice are pointed at or moved, or crew comes or goes."""
    world, rng, hands = players.world, players.rng, players.hands
    if rng.happens(0.1):
        world.bump()
    if players.crew and rng.happens(0.04):
        players.return_crew()
        hands.leave()
    dice = [die for die in players.lying if die.lie == "flat" and not (die.moving or die.covered)]
    if not dice or not rng.happens(chance):
        return
    for die in rng.sample(dice, min(rng.randint(1, 3), len(dice))):
        if die.face in players.roles and rng.happens(0.6):
            hands.pick(die)
        elif rng.happens(0.7):
            hands.shift(die, *world.free_spot(die.x, die.y, rng.scale(1, 5), but=die))
        else:
            hands.touch(die)
            hands.pause(0.1, 1)
    hands.leave()


@habit(50)
def plain(players: Players) -> None:
    _throw_all(players)
    _finish(players)


@habit(10)
def snatch(players: Players) -> None:
    """The hand is back almost as the dice stop: for the crew or the next throw's dice, or only to rest on them."""
    dice = _throw_all(players)
    players.complete()
    seconds = players.rng.uniform(0.3, 0.6) + players.world.room.interval
    if players.game.turn is None or (players.opening and players.count < DICE):
        players.look()
    elif players.rng.happens(0.25):
        players.world.move_hand(dice[0].x, dice[0].y, seconds)
        players.hands.pause(0.2, 2)
        players.hands.leave()
    elif players.opening:
        players.pick_up(players.lying, seconds)
    elif players.unsorted and players.rng.happens(0.3):
        players.world.move_hand(players.unsorted[0].x, players.unsorted[0].y, seconds)
        players.sort_crew()
    else:
        players.pick_up(list(players.loose), seconds)
        players.holding = True


@habit(2.5)
def interrupted(players: Players) -> None:
    """With the dice in hand, the player waits, or puts the crew back in the tray, or the game is paused."""
    rng, hands = players.rng, players.hands
    players.get_ready()
    if players.crew and rng.happens(0.15):
        players.return_crew()
    hands.leave()
    hands.pause(0.3, 3)
    if rng.happens(0.6):
        players.cue("pause")
        hands.pause(0.5, 5)
        players.cue("pause")
    hands.pause(0.5, rng.choice([3, 60]))
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(0.4, when=lambda players: players.loose and not (players.opening or players.holding or players.may_shift))
def spare_dice(players: Players) -> None:
    """Other dice are thrown in place of the loose ones, which are cleared away afterwards."""
    old = list(players.loose)
    players.get_ready(leaving=old)
    players.begin()
    players.throw(players.count)
    _finish(players)
    players.hands.gather(old)


@habit(2)
def jolted(players: Players) -> None:
    """The tray or the camera is bumped as the dice land."""
    _throw_all(players)
    players.world.wait(players.rng.uniform(0, 1))
    players.world.bump()
    _finish(players)


@habit(120, when=lambda players: players.opening and players.count < DICE and players.lying and not players.holding)
def compared(players: Players) -> None:
    """In the throw for who starts, or a roll-off, the earlier dice are left lying. The next may follow at once."""
    players.may_hurry(0.3)
    players.get_ready(leaving=players.lying[0 if players.own_dice else players.count - DICE :])
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(4)
def covered(players: Players) -> None:
    """A hand or a fingertip is over a die before it has stopped, and stays."""
    dice, world, hands = _throw_all(players), players.world, players.hands
    world.wait(players.rng.uniform(0.1, 0.4))
    world.hand.finger = players.rng.choice([0, 2])
    hands.touch(dice[0], world.hand.radius + world.hand.finger + players.rng.uniform(-1.5, 0.3))
    hands.pause(0.3, 2.5)
    hands.leave()
    _finish(players)


@habit(20, when=lambda players: players.own_dice or (not players.opening and players.crew))
def knock(players: Players) -> None:
    """The throw is aimed at a kept die, or at one that the last player left lying."""
    players.get_ready()
    players.begin()
    targets = [(die.x, die.y) for die in players.lying] or [players.world.spot()]
    players.throw(players.count, players.rng.choice(["toss", "toss", "pour"]), players.rng.choice(targets))
    _finish(players)


@habit(6, when=lambda players: players.own_dice or (not players.opening and players.crew))
def helped(players: Players) -> None:
    """As the dice land, another hand shields those that lay there, and may move them or take them out."""
    world, rng, thrown = players.world, players.rng, _throw_all(players)
    if others := [die for die in players.lying if die not in thrown and not die.moving]:
        (x, y), radius, reaching = middle(others), rng.uniform(1.8, 3.3), rng.uniform(0.2, 0.5)
        home, ends = players.hands.off_tray(9, rng.angle()), world.t + 2 * reaching + rng.scale(0.1, 1)
        world.covers.append(Cover(x, y, radius, home, world.t, ends, reaching))
        world.wait(reaching)
        takes, spread = rng.happens(0.3), rng.choice([0, 0.3, radius / 2])
        for die in (die for die in others if math.dist((x, y), (die.x, die.y)) < radius and spread):
            (die.x, die.y), die.handled = world.free_spot(die.x, die.y, spread, but=die), True
            if takes:
                world.dice.remove(die)
    _finish(players)


@habit(3.5)
def spinner(players: Players) -> None:
    die = _throw_all(players, "toss")[-1]
    die.spins_until = players.world.t + players.rng.choice([players.rng.scale(0.8, 8), players.rng.uniform(2, 12)])
    _finish(players)


@habit(1)
def stopped_spinner(players: Players) -> None:
    """A hand or a finger comes down on a die that spins."""
    die, world = _throw_all(players, "toss")[-1], players.world
    die.spins_until = math.inf
    world.wait(players.rng.uniform(1, 4))
    players.hands.touch(die)
    die.spins_until = world.t
    players.hands.pause(0.1, 0.8)
    players.hands.leave()
    _finish(players)


@habit(2.5, when=_can_split)
def eager(players: Players) -> None:
    """The dice are sorted while one still spins."""
    *landed, spinning = _throw_all(players, "toss")
    spinning.spins_until = players.world.t + players.rng.uniform(2.5, 8)
    while any(die.moving for die in landed):
        players.world.wait(0.04)
    players.world.wait(players.rng.uniform(0.5, 1.2))
    _meddle(players, chance=1)
    _finish(players)


def _can_leave_some(players: Players) -> bool:
    """Some of the dice that are to be thrown lie in the tray, and the others would be no throw."""
    return _can_split(players) and not players.holding and bool(_to_pick_up(players))


def _to_pick_up(players: Players) -> list[Die]:
    dice = players.loose if not players.opening else [] if players.own_dice else players.loose + players.crew
    return [die for die in dice if die in players.lying]


def _throw_a_few(players: Players) -> list[Die]:
    """Gives the others, which lie where they were."""
    rng, old, most = players.rng, _to_pick_up(players), 1 if players.handing_over else players.count - 1
    waiting = rng.sample(old, min(len(old), rng.choice([most, rng.randint(1, most)])))
    players.get_ready(leaving=waiting)
    players.begin()
    players.throw(players.count - len(waiting))
    return waiting


@habit(1.5, when=_can_leave_some)
def toyed_with(players: Players) -> None:
    """Only some dice are rolled, once or more, while the others lie there. Then all are picked up and thrown."""
    old, waiting = _to_pick_up(players), _throw_a_few(players)
    _leave_lying(players)
    while players.rng.happens(0.35):
        count = len(players.attempts[-1].dice)
        players.take_back(players.attempts[-1].dice)
        players.begin()
        players.throw(count)
        _leave_lying(players)
    if players.rng.happens(0.3):
        players.take_back(players.attempts[-1].dice)
        players.hands.lay_out([die for die in old if die not in waiting])
        players.hands.leave()
        players.look()
    players.take_back(players.attempts[-1].dice + old)
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(2.5, when=_can_leave_some)
def one_by_one(players: Players) -> None:
    """Each die or handful lies where it is until the one before it has been thrown."""
    waiting = _throw_a_few(players)
    while waiting:
        handful = [waiting.pop() for _ in range(players.rng.choice([1, 1, len(waiting)]))]
        players.come_to_rest()
        players.hands.pause(0.2, 1.2)
        players.pick_up(handful)
        players.throw(len(handful))
    _finish(players)


@habit(6, when=lambda players: players.count > 1)
def late_die(players: Players) -> None:
    players.get_ready()
    players.begin()
    left = players.count
    while left:
        count = left if left < players.count and players.rng.happens(0.75) else players.rng.randint(1, max(left - 1, 1))
        players.throw(count, "toss" if players.may_shift or players.rng.happens(0.5) else None)
        left -= count
        players.world.wait(gap := players.rng.uniform(0.1, 1.3 if players.may_shift else 4) * bool(left))
        if gap > 2:
            _meddle(players, chance=0.4)
    _finish(players)


@habit(4, when=lambda players: players.handing_over or (players.may_shift and not players.holding))
def two_handfuls(players: Players) -> None:
    """The first would be a throw by itself: it might be the cargo."""
    players.get_ready()
    players.begin()
    first = 2 if players.handing_over else 1
    players.throw(first, "toss")
    players.world.settle()
    players.world.wait(players.rng.scale(0.3, 3.2 if players.handing_over else 1))
    players.throw(players.count - first, None if players.handing_over else "toss")
    _finish(players)


def _after_a_turn(players: Players) -> bool:
    dice = players.opening and players.count == DICE == len(players.crew + players.loose) and players.crew
    return bool(dice) and not (players.handing_over or players.holding) and players.game.phase is Phase.PLAYING


def throw_once_too_often(players: Players) -> list[Die]:
    """The last player throws the loose dice again, though the turn is over."""
    count = len(players.loose)
    players.pick_up(list(players.loose))
    players.begin()
    dice = players.throw(count)
    for die in dice:
        die.out_of_turn = True
    _leave_lying(players)
    return dice


@habit(3, when=_after_a_turn)
def added_to_a_fourth_throw(players: Players) -> None:
    """The last player throws once too often, and the next throws only the other dice."""
    lying = throw_once_too_often(players)
    players.pick_up(list(players.crew))
    players.throw(DICE - len(lying))
    _finish(players)


@habit(4, when=_can_split)
def bounce(players: Players) -> None:
    """A die jumps out of the tray, at once or after rolling. It is thrown again, or put in as it fell."""
    players.get_ready()
    players.begin()
    stray, world, rng = players.throw(players.count, "toss", lost=1)[0], players.world, players.rng
    ends = world.t + rng.choice([0, rng.uniform(0, 0.5)])
    while world.t < ends and math.hypot(stray.vx, stray.vy) > 10:
        world.wait(0.03)
    if rng.happens(0.8):
        way, (x, y) = math.atan2(stray.vy, stray.vx) + rng.gauss(0, 0.3), (stray.x, stray.y)
        while world.room.shows(x, y):
            x, y = x + math.cos(way), y + math.sin(way)
        stray.raised = rng.choice([0, rng.uniform(0, 0.3)])
        world.fly(stray, x, y, max(math.hypot(stray.vx, stray.vy), rng.uniform(12, 35)))
    world.dice.remove(stray)
    _leave_lying(players)
    _meddle(players)
    players.hands.pause(0.3, rng.choice([4, 60]))
    if rng.happens(0.75):
        players.throw(1)
    else:
        found = stray.showing(rng.randint(1, 6))
        players.hands.put_down([found], *world.free_spot(*world.spot(1), 0.1))
        found.handled = False  # it is part of the throw from now on
        players.attempts[-1].dice.append(found)
        players.hands.leave()
    _finish(players)


@habit(1.5, when=_can_split)
def begun_again(players: Players) -> None:
    """Some dice slip out early, and are picked up for a proper throw."""
    players.get_ready()
    players.begin()
    slipped = players.throw(players.rng.randint(1, players.count - 1))
    _leave_lying(players)
    players.take_back(slipped)
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(4, when=lambda players: _can_split(players) and not (players.opening or players.holding) and players.loose)
def wrong_keep(players: Players) -> None:
    """A die is left lying that must be thrown, and is thrown late."""
    left = players.rng.choice(players.loose)
    players.get_ready(leaving=[left])
    players.begin()
    players.throw(players.count - 1)
    _leave_lying(players)
    _meddle(players)
    players.pick_up([left])
    players.throw(1)
    _finish(players)


@habit(70, when=lambda players: players.may_shift and len(players.loose) == 2)
def shift_cargo(players: Players) -> None:
    """The cargo die that is kept may be left lying, taken out, or picked up and put down again."""
    kept = min(players.rng.sample(players.loose, 2), key=lambda die: die.lie != "flat")
    face = kept.face if kept.face in players.turn.cargo else max(players.turn.cargo)
    hands, world, rng = players.hands, players.world, players.rng
    moved = kept in players.lying and not players.holding and rng.happens(0.2)
    players.get_ready(leaving=[] if moved and rng.happens(0.4) else [kept])
    if moved:
        if kept in world.dice:
            hands.pick(kept)
        if rng.happens(0.7):
            hands.put_down([kept], *world.free_spot(*rng.choice([(kept.x, kept.y), world.spot(0.7)]), 1))
        hands.pause(0.05, 1.5)
    players.begin()
    players.throw(1)
    players.complete(kept, face)
    players.look()


@habit(7, when=lambda players: players.crew and not (players.opening or players.turn.can_stand or players.holding))
def all_five(players: Players) -> None:
    """The crew is thrown too, which does not count; the player then holds it back."""
    players.may_hurry(0.3)
    players.pick_up(players.crew + players.loose)
    players.begin()
    dice = players.throw(DICE)
    _leave_lying(players)
    players.world.wait(1.5)
    players.take_back(dice)
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(0.8, when=lambda players: len(players.crew) > 1 and not (players.opening or players.holding))
def one_too_many(players: Players) -> None:
    """A kept die is thrown with the others, which does not count. It is set right, and they are thrown again."""
    kept = players.crew[-1]
    players.pick_up([*players.loose, kept])
    players.begin()
    dice = players.throw(players.count + 1)
    _leave_lying(players)
    players.hands.pause(0.5, 3)
    players.take_back(dice)
    players.crew.append(kept := kept.showing(kept.face))
    if players.rng.happens(0.6):
        players.hands.put_down([kept], *players.world.free_spot(*players.world.spot(1), 0.1))
    players.begin()
    players.throw(players.count)
    _finish(players)


@habit(2, when=lambda players: not players.holding)
def unseen(players: Players) -> None:
    """The dice are thrown while the camera shows nothing."""
    early = players.rng.happens(0.6)
    if not early:
        players.get_ready()
        players.holding = True
    began, players.world.blind_until = players.world.t, 1e9
    if (crew := [die for die in players.crew if die in players.lying]) and players.rng.happens(0.3):
        players.hands.sweep(crew)
    _throw_all(players)
    players.come_to_rest()
    players.world.blind_until = players.world.t + players.rng.uniform(1.6, 4)
    players.blind.append((began, players.world.blind_until))
    players.world.wait(players.world.blind_until - players.world.t + 1.5)
    _finish(players)


@habit(2)
def cocked(players: Players) -> None:
    dice = _throw_all(players, "toss")
    dice[-1].lie = players.attempts[-1].lie = "cocked"
    _put_right(players, dice[-1:])


@habit(0.7)
def thumped(players: Players) -> None:
    """The table is knocked until a leaning die falls flat, on either face, with no hand near it."""
    die, attempt, world = _throw_all(players, "toss")[-1], players.attempts[-1], players.world
    die.lie = attempt.lie = "cocked"
    attempt.answers = 0
    _leave_lying(players)
    players.hands.pause(0.3, 2)
    world.shaken = world.t, players.rng.scale(0.03, 0.4)
    die.face = world.beside(die.face) if players.rng.happens(0.3) else die.face
    die.lie, (die.x, die.y) = "flat", world.free_spot(die.x, die.y, 0.3, but=die)
    world.wait(0.3)
    _finish(players)


@habit(0.7)
def hard_to_read(players: Players) -> None:
    """The tray asks about a die. The players answer, or throw it again."""
    die = _throw_all(players, "toss")[-1]
    die.lie = "unclear"
    if players.rng.happens(0.3):
        _finish(players)
    else:
        _put_right(players, [die], again=1)


@habit(3)
def answered(players: Players) -> None:
    """The tray asks about a die. The players answer, and play on with it as it lies."""
    die, attempt = players.rng.choice(_throw_all(players, "toss")), players.attempts[-1]
    attempt.lie, attempt.answers = "cocked" if players.rng.happens(0.8) else "flat", 1
    die.lie = "cocked" if attempt.lie == "cocked" else "unclear"
    _finish(players)
    players.hands.pause(1, 3)


@habit(1.6, when=lambda players: players.count > 1)
def stacked(players: Players) -> None:
    _put_right(players, _throw_a_stack(players))


@habit(0.8, when=lambda players: players.count > 1)
def answered_stack(players: Players) -> None:
    """The players say what both dice of a stack show, and play on with it as it lies."""
    _throw_a_stack(players)
    players.attempts[-1].answers = 1
    _finish(players)
    players.hands.pause(1, 3)


def _throw_a_stack(players: Players) -> list[Die]:
    """Gives the top die and the one under it."""
    dice, world, rng = _throw_all(players, "toss"), players.world, players.rng
    slow = rng.choice([0, rng.uniform(2, 12), rng.uniform(2, 12)])  # the lower die may never be seen at rest
    while all(math.hypot(die.vx, die.vy) > slow for die in dice):
        world.wait(0.03)
    under = min(dice, key=lambda die: math.hypot(die.vx, die.vy))
    top = rng.choice([die for die in dice if die is not under])
    offset, way, seconds, under.flying = rng.uniform(0.05, 0.55), rng.angle(), rng.scale(0.02, 0.5), True
    x, y = world.inside(under.x + under.vx * seconds, under.y + under.vy * seconds)
    under.vx, under.vy = (x - under.x) / seconds, (y - under.y) / seconds
    there = x + offset * math.cos(way), y + offset * math.sin(way)
    world.fly(top, *there, (math.dist(there, (top.x, top.y)) + 0.01) / seconds)
    under.stop()
    world.stack(top, under)
    players.attempts[-1].lie = "stacked"
    return [top, under]


def _put_right(players: Players, bad: list[Die], again: float = 0.45) -> None:
    """The players lay the first bad die flat, or throw it or both again. After an answer, that would be a new throw."""
    rethrown = players.rng.happens(again)
    players.attempts[-1].answers = 0 if rethrown else 0.15
    _leave_lying(players)
    _meddle(players)
    players.hands.pause(0.3, players.rng.choice([2, 2, 20]))
    if rethrown:
        bad = bad[: players.rng.choice([1, 2])]
        players.take_back(bad)
        players.attempts[-1].next_die_at = 1e9
        players.throw(len(bad))
    else:
        die, world = bad[0], players.world
        players.hands.touch(die)
        die.x, die.y = world.free_spot(die.x, die.y, 0.3, but=die)
        die.face = world.beside(die.face) if die.lie == "cocked" and players.rng.happens(0.15) else die.face
        die.lie, die.raised = "flat", 0
        players.hands.pause(0.05, 0.4)
        players.hands.leave()
    _finish(players)
