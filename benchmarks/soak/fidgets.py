"""What happens between throws. None of it is a move."""

from collections.abc import Callable
from contextlib import suppress

from benchmarks.soak.hands import Hands, shown
from benchmarks.soak.truth import Action
from device.rules.game import Phase
from device.rules.house import DICE
from device.rules.turn import TurnEnd
from device.virtual.floor import NoRoomError

FARTHEST_BUMP = 8
"""Pixels from where the camera began."""


def hover(hands: Hands) -> None:
    still = hands.rng.random() < 0.5
    hands.script.tell("rest a hand in the tray" if still else "wave a hand")
    hands.tray.hover(hands.rng.uniform(0.4, 2.5), still=still)


def nudge(hands: Hands) -> None:
    if hands.tray.dice:
        die = hands.rng.choice(hands.tray.dice)
        hands.script.tell(f"nudge the {die.face}")
        hands.tray.nudge(die)


def point(hands: Hands) -> None:
    for die in hands.rng.sample(hands.tray.dice, min(len(hands.tray.dice), hands.rng.randint(1, 2))):
        hands.script.tell(f"point at the {die.face}")
        hands.tray.point_at(die, hands.rng.uniform(0.3, 1.2))


def fiddle(hands: Hands) -> None:
    if hands.tray.dice:
        die = hands.rng.choice(hands.tray.dice)
        hands.script.tell(f"turn the {die.face} on the spot")
        hands.tray.fiddle(die)


def clutter(hands: Hands) -> None:
    hands.cluttered = not hands.cluttered
    hands.script.tell("put something in the tray" if hands.cluttered else "take it out of the tray")
    (hands.tray.put_clutter if hands.cluttered else hands.tray.take_clutter)()


def shove(hands: Hands) -> None:
    """By 3 to 6 mm each way, a die being 16 mm, and back towards where it began."""
    signs = (-1 if now > 0 else 1 if now < 0 else hands.rng.choice((-1, 1)) for now in hands.tray.shoved)
    dx, dy = (round(sign * hands.rng.uniform(3, 6) / 16 * hands.tray.appearance.dice.size) for sign in signs)
    hands.script.tell(f"shove the tray by {dx},{dy}")
    hands.tray.shove(dx, dy)


def lean(hands: Hands) -> None:
    seconds = hands.rng.uniform(4, 12)
    hands.script.tell(f"lean over the tray for {seconds:.0f} s")
    hands.tray.lean_over(seconds)


def blind(hands: Hands) -> None:
    hands.tray.wait(hands.go_blind() - hands.tray.now + 0.5)


def light(hands: Hands) -> None:
    level, seconds = hands.rng.uniform(0.45, 1.15), hands.rng.choice([0.02, 0.3, 3])
    hands.script.tell(f"light to {level:.2f} in {seconds} s")
    hands.tray.change_light(level, hands.rng.uniform(-0.8, 1), seconds)


def bump(hands: Hands) -> None:
    dx, dy = (hands.rng.randint(-FARTHEST_BUMP, FARTHEST_BUMP) - now for now in hands.tray.shift)
    hands.script.tell(f"bump the camera by {dx},{dy}")
    hands.tray.bump_camera(dx, dy)


def shadow(hands: Hands) -> None:
    seconds = hands.rng.uniform(1.5, 5)
    hands.script.tell(f"a shadow passes for {seconds:.0f} s")
    hands.tray.pass_shadow(seconds)


def leds(hands: Hands) -> None:
    seconds = hands.rng.uniform(2, 8)
    hands.script.tell(f"LEDs blink for {seconds:.0f} s")
    hands.tray.blink_leds(seconds)


def early_stand(hands: Hands) -> None:
    if hands.script.game.phase is not Phase.CHOOSING and not hands.turn.can_stand:
        hands.script.cue(Action.STAND)


def _between_turns(hands: Hands) -> bool:
    return hands.script.game.phase is Phase.PLAYING and hands.opening and bool(hands.crew + hands.loose)


def put_back(hands: Hands) -> None:
    """The dice are gathered and laid in the tray for the next player: as they lay, or anyhow and a few at a time."""
    if not _between_turns(hands):
        return
    dice = hands.crew + hands.loose
    hands.pick_up(dice)
    as_they_lay = hands.rng.random() < 0.5
    faces = [die.face for die in dice] if as_they_lay else hands.faces(len(dice))
    at_once = DICE if as_they_lay else 2
    for first in range(0, len(faces), at_once):
        hands.tray.wait(hands.rng.uniform(0.4, 0.8))
        laid = hands.tray.put_back(*faces[first : first + at_once])
        hands.script.tell(f"put back {shown(laid)}")
        hands.loose += laid


def handback(hands: Hands) -> None:
    """The kept dice are dropped back into the tray for the next player."""
    if _between_turns(hands) and hands.crew and not hands.stand_forgotten:
        kept, hands.crew = hands.crew, []
        hands.script.tell(f"hand back {shown(kept)}")
        with suppress(NoRoomError):
            hands.loose += hands.tray.hand_back(*kept)


def fourth_throw(hands: Hands) -> None:
    last = hands.script.game.last_turn
    if _between_turns(hands) and last and last.end is TurnEnd.LAST_THROW and len(last.cargo) == len(hands.loose) == 2:
        hands.pick_up(hands.loose)
        dice = hands.throw(hands.faces(2))
        hands.script.look_for_hint()
        hands.pick_up(dice)


def paused_throw(hands: Hands) -> None:
    if _between_turns(hands):
        hands.tray.wait(0.5)
        hands.script.cue(Action.PAUSE)
        hands.take_over(hands.turn.player, clear=True)
        hands.loose = hands.throw(hands.faces(DICE))
        hands.tray.wait(0.8)
        hands.script.cue(Action.PAUSE)


FIDGETS: dict[Callable[[Hands], None], float] = {
    fourth_throw: 0.2,
    handback: 0.2,
    put_back: 0.1,
    paused_throw: 0.03,
    early_stand: 0.03,
    hover: 0.05,
    nudge: 0.05,
    point: 0.04,
    fiddle: 0.04,
    clutter: 0.03,
    shove: 0.03,
    blind: 0.015,
    lean: 0.03,
    bump: 0.04,
    light: 0.05,
    shadow: 0.04,
    leds: 0.04,
}
"""The chance of each before a throw. One that is impossible just then does nothing."""
