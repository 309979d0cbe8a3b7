"""The ways in which people throw. Each ends with one more throw in the truth, and says when it can happen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from benchmarks.soak.hands import Hands, shown
from benchmarks.soak.truth import Action, Landing
from device.rules.engine import play
from device.rules.game import Phase
from device.rules.house import DICE
from device.rules.moves import Stand, Throw
from device.virtual.die import Die
from device.virtual.floor import NoRoomError

SCOOP_S = 0.4

Act: TypeAlias = Callable[[Hands], None]


@dataclass(frozen=True)
class Habit:
    act: Act
    weight: float
    possible: Callable[[Hands], object]


HABITS: dict[str, Habit] = {}


def habit(weight: float, when: Callable[[Hands], object] = lambda _: True) -> Callable[[Act], Act]:
    """`weight` is how often it is chosen among the habits that are possible."""

    def register(act: Act) -> Act:
        HABITS[act.__name__] = Habit(act, weight, when)
        return act

    return register


def _look_up(hands: Hands) -> None:
    hands.tray.wait(hands.rng.uniform(0.45, 0.9))


def _complete(hands: Hands, dice: list[Die]) -> None:
    hands.count_throw(dice)
    _look_up(hands)


def _can_split(hands: Hands) -> bool:
    """Under Shifting Cargo the first of two cargo dice is a throw by itself."""
    return hands.count > 1 and not hands.may_shift


def _early_roles(hands: Hands) -> list[Die]:
    return [] if hands.opening else [die for die in hands.loose if die.face in hands.roles_wanted[1:]]


def _kept_in_tray(hands: Hands) -> list[Die]:
    return [die for die in hands.crew if die in hands.tray.dice and die.is_flat]


@habit(28)
def plain(hands: Hands) -> None:
    hands.get_ready()
    _complete(hands, hands.throw(hands.faces()))


@habit(10)
def quick(hands: Hands) -> None:
    """The hand stays in the picture, and scoops the dice up as soon as any camera could have had two looks."""
    hands.get_ready()
    hands.count_throw(hands.thrown(hands.tray.throw(*hands.faces(), quick=True), ", quick"))
    if hands.script.game.turn is None or hands.opening or hands.wants_to_stand():
        _look_up(hands)
        return
    hands.script.tell(f"scoop {shown(hands.loose)}")
    hands.tray.scoop(*hands.loose, after=max(SCOOP_S, hands.tray.two_frames_s))
    hands.loose, hands.holding = [], True


def _throw_by(hands: Hands, verb: Callable[..., list[Die]], how: str, faces: Sequence[int] = ()) -> None:
    """A plain throw stands in if the dice in the tray leave no room."""
    hands.get_ready()
    faces = faces or hands.faces()
    try:
        dice = hands.thrown(verb(*faces), f", {how}")
    except NoRoomError:
        hands.script.habit, dice = "plain", hands.throw(faces)
    _complete(hands, dice)


@habit(6)
def cup(hands: Hands) -> None:
    _throw_by(hands, hands.tray.throw_from_cup, "under a cup")


@habit(6, when=lambda hands: hands.turn.cargo)
def same_from_cup(hands: Hands) -> None:
    _throw_by(hands, hands.tray.throw_from_cup, "under a cup", hands.turn.cargo)


@habit(6)
def pour(hands: Hands) -> None:
    _throw_by(hands, partial(hands.tray.pour, lingers=hands.rng.uniform(0.1, 1.5)), "poured")


@habit(6)
def palm(hands: Hands) -> None:
    _throw_by(hands, partial(hands.tray.throw_from_palm, shows=hands.rng.uniform(0.4, 1.8)), "from an open palm")


@habit(6)
def drop(hands: Hands) -> None:
    _throw_by(hands, partial(hands.tray.drop, lingers=hands.rng.uniform(0.1, 1.8)), "dropped")


@habit(3)
def fingertip(hands: Hands) -> None:
    verb = partial(hands.tray.drop, lingers=hands.rng.uniform(0.5, 1.8), fingertip=True)
    _throw_by(hands, verb, "dropped, with a fingertip over a pip")


@habit(4)
def shake(hands: Hands) -> None:
    _throw_by(hands, partial(hands.tray.shake_and_throw, shakes=hands.rng.uniform(0.4, 1.3)), "shaken")


@habit(4)
def snatch(hands: Hands) -> None:
    """The hand is back almost as the dice stop: for the next throw's dice, or only to rest on them."""
    hands.get_ready()
    dice, after = hands.throw(hands.faces()), hands.rng.uniform(0.2, 0.4)
    hands.count_throw(dice)
    hands.script.tell(f"the hand is back after {after:.2f} s")
    if hands.script.game.turn is None or hands.opening or hands.wants_to_stand():
        hands.tray.wait(after - 0.2)
        hands.tray.hover(0.3, still=True, over=dice[0])
        _look_up(hands)
    else:
        hands.tray.snatch(*hands.loose, after=after)
        hands.loose, hands.holding = [], True


@habit(2, when=_can_split)
def bounce(hands: Hands) -> None:
    """A die jumps out on to the table, and is thrown again."""
    hands.get_ready()
    *others, last = hands.faces()
    *dice, stray = hands.thrown(hands.tray.bounce_out(*others, count=1), ", the last bouncing out")
    hands.tray.wait(hands.rng.uniform(0.3, 1.2))
    hands.pick_up([stray])
    _complete(hands, dice + hands.throw([last]))


@habit(1, when=lambda hands: not hands.holding)
def unseen(hands: Hands) -> None:
    """The dice are picked up and thrown while the camera shows nothing."""
    end = hands.go_blind(at_least=5)
    hands.get_ready()
    hands.count_throw(hands.throw(hands.faces()))
    hands.tray.wait(max(0, end - hands.tray.now) + 1.5)
    hands.script.settle_throw()


@habit(12, when=lambda hands: hands.turn.cargo)
def same_faces(hands: Hands) -> None:
    hands.get_ready()
    _complete(hands, hands.throw(hands.turn.cargo))


@habit(2)
def covered(hands: Hands) -> None:
    """A hand comes to rest over the dice as soon as they stop."""
    hands.get_ready()
    dice = hands.throw(hands.faces())
    hands.script.tell(f"rest a hand over the {dice[0].face}")
    hands.tray.hover(hands.rng.uniform(0.5, 2), still=True, over=dice[0])
    _complete(hands, dice)


@habit(2)
def spinner(hands: Hands) -> None:
    hands.get_ready()
    _complete(hands, hands.thrown(hands.tray.throw(*hands.faces(), spins=hands.rng.uniform(1, 4)), ", the last spins"))


@habit(8, when=lambda hands: not hands.opening and hands.crew)
def knock(hands: Hands) -> None:
    """A thrown die hits a kept one, squarely or not, and half the time turns it over."""
    hands.get_ready()
    faces, dice = hands.faces(), None
    for target in _kept_in_tray(hands):
        beside = [face for face in range(1, 7) if face not in (target.face, 7 - target.face)]
        over_to = hands.rng.choice(beside) if hands.rng.random() < 0.5 else None
        how = f", knocking the {target.face}" + (f" over to {over_to}" if over_to else "")
        try:
            dice = hands.thrown(hands.tray.throw(*faces, knocks=target, over_to=over_to, glancing=False), how)
            break
        except NoRoomError:
            continue
    _complete(hands, dice or hands.throw(faces))


@habit(4, when=lambda hands: hands.count > 1)
def late_die(hands: Hands) -> None:
    hands.get_ready()
    faces, first = hands.faces(), hands.first_part()
    dice = hands.throw(faces[:first])
    hands.tray.wait(hands.rng.uniform(0.1, 0.8 if hands.may_shift else 2))
    _complete(hands, dice + hands.thrown(hands.tray.throw(*faces[first:])))


@habit(2, when=_can_split)
def on_the_floor(hands: Hands) -> None:
    hands.get_ready()
    *others, last = hands.faces()
    dice = hands.thrown(hands.tray.throw(*others, lost=1), ", and one on the floor")
    hands.script.look_for_hint()
    hands.tray.wait(hands.rng.uniform(1, 4))
    _complete(hands, dice + hands.throw([last]))


@habit(1.5, when=_can_split)
def begun_again(hands: Hands) -> None:
    """Some dice slip out early, and are picked up for a proper throw."""
    hands.get_ready()
    slipped = hands.throw(hands.faces(hands.first_part()))
    hands.tray.wait(hands.rng.uniform(0.5, 1.2))
    hands.pick_up(slipped)
    _complete(hands, hands.throw(hands.faces()))


def _leave_one_then_throw_it(hands: Hands, left: Die) -> None:
    hands.get_ready(leaving=[left])
    *others, last = hands.faces()
    dice = hands.throw(others)
    hands.script.look_for_hint()
    hands.pick_up([left])
    _complete(hands, dice + hands.throw([last]))


@habit(8, when=_early_roles)
def wrong_keep(hands: Hands) -> None:
    _leave_one_then_throw_it(hands, _early_roles(hands)[0])


@habit(5, when=lambda hands: hands.turn.can_stand and len(hands.loose) == 2 and not hands.may_shift)
def one_cargo_die(hands: Hands) -> None:
    _leave_one_then_throw_it(hands, max(hands.loose, key=lambda die: die.face))


@habit(60, when=lambda hands: hands.may_shift and len(hands.loose) == 2)
def shift_cargo(hands: Hands) -> None:
    kept = hands.rng.choice(hands.loose)
    hands.get_ready(leaving=[kept])
    hands.count_throw(hands.throw(hands.faces(1)), keep=kept)
    hands.lone_cargo_at = hands.tray.rested_at
    _look_up(hands)


@habit(3, when=lambda hands: hands.turn.crew and not hands.turn.can_stand and not hands.holding)
def all_five(hands: Hands) -> None:
    """The crew is thrown too, which does not count; the player then holds it back."""
    hands.pick_up(hands.crew + hands.loose)
    dice = hands.throw(hands.faces(DICE))
    hands.script.look_for_hint()
    hands.pick_up(dice)
    hands.script.begin_throw()
    _complete(hands, hands.throw(hands.faces()))


@habit(5, when=lambda hands: not hands.stand_forgotten)
def hasty_stand(hands: Hands) -> None:
    hands.get_ready()
    script, dice = hands.script, hands.throw(hands.faces())
    # In Admiral's Choice a press means something else, and nobody could say which was meant.
    if play(script.game, Throw(tuple(die.face for die in dice))).phase is not Phase.CHOOSING:
        script.cue(Action.STAND, at=hands.tray.rested_at - hands.rng.uniform(0, 0.3))
    hands.count_throw(dice)
    if script.game.turn and script.game.turn.can_stand:
        script.record(Stand(), hands.tray.rested_at)
    _look_up(hands)


@habit(2, when=lambda hands: not hands.stand_forgotten and not hands.may_shift)
def undone(hands: Hands) -> None:
    """Someone presses Undo on a good throw. It is then read again with Stand, or typed in."""
    plain(hands)
    hands.tray.wait(0.5)
    hands.script.cue(Action.UNDO)
    _look_up(hands)
    hands.script.cue(hands.rng.choice([Action.READ_AGAIN, Action.TYPE_AGAIN]))
    _look_up(hands)


@habit(2)
def cocked(hands: Hands) -> None:
    hands.get_ready()
    dice = hands.thrown(hands.tray.throw(*hands.faces(), lands="cocked"), ", the last cocked")
    _put_right(hands, dice, dice[-1:], "cocked")


@habit(1, when=lambda hands: hands.count > 1)
def stacked(hands: Hands) -> None:
    hands.get_ready()
    dice = hands.thrown(hands.tray.throw(*hands.faces(), lands="stacked"), ", the last stacked")
    _put_right(hands, dice, [die for die in dice if die in (dice[-1], dice[-1].on_top_of)], "stacked")


def _put_right(hands: Hands, dice: list[Die], bad: list[Die], landing: Landing) -> None:
    """The players throw the bad dice again, or lay them flat: at once, or after time to answer a question."""
    way = hands.rng.choice(["flatten", "throw again", "answer"])
    hands.tray.wait(2.2 if way == "answer" else hands.rng.uniform(0.8, 1.6))
    if way == "throw again":
        hands.pick_up(bad)
        dice = [die for die in dice if die not in bad] + hands.throw(hands.faces(len(bad)))
    hands.count_throw(dice, landing=landing)
    if way != "throw again":
        hands.script.tell("flatten it")
        hands.tray.flatten()
    _look_up(hands)
    if way == "flatten":
        hands.script.settle_throw()
