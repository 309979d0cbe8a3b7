"""Scripts and films one whole game, which its seed alone decides."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.fidgets import FIDGETS
from benchmarks.soak.habits import HABITS
from benchmarks.soak.hands import Hands
from benchmarks.soak.rooms import choose_room
from benchmarks.soak.script import Script
from benchmarks.soak.truth import Action, Truth
from device.rules.engine import play
from device.rules.game import Phase
from device.rules.house import DICE, HouseRules, NextStarter, Ties
from device.rules.moves import ChooseStarter, Stand
from vision.frame import Frame

THROWS_A_GAME = 25
NAMES = ("Red", "Blue", "Green", "Gold")
FRAME_RATES = (7, 8, 10, 12, 15, 15, 15, 20, 25, 30)
FORGETS_TO_STAND = 0.3
PRESSES_TWICE = 0.15
CHOOSES_FOR_S = 1.6
"""A press sooner than this after a Stand is that Stand pressed twice."""
LAST_LOOK_S = 1.5
EVERYTHING = (*HABITS, *(fidget.__name__ for fidget in FIDGETS))


@dataclass(frozen=True)
class Film:
    truth: Truth
    tray: Callable[[], ScriptedTray]
    """Makes a tray with the whole game scripted, and none of it filmed yet."""

    def frames(self) -> Iterator[Frame]:
        """The same frames at every call."""
        tray = self.tray()
        for second in range(1, math.ceil(tray.now) + 1):
            yield from tray.frames(min(second, tray.now))
            tray.forget(second)


def film(seed: int, *, throws: int = THROWS_A_GAME, habits: Collection[str] = EVERYTHING) -> Film:
    """Until the game is over or has had that many throws. A plain throw stands in for `habits` left out."""
    act_out = partial(_act_out, seed, throws, habits)
    return Film(act_out()[0], lambda: act_out()[1])


def _act_out(seed: int, throws: int, habits: Collection[str]) -> tuple[Truth, ScriptedTray]:
    rng = Random(f"players {seed}")
    spoilt = rng.choice([0, 0, 0.05, 0.12])
    appearance, room = choose_room(seed)
    tray = ScriptedTray(seed, appearance, fps=rng.choice(FRAME_RATES), repeats=spoilt, drops=spoilt)
    if "auto_exposure" in room:
        tray.auto_expose(rng.choice((-1, 1, 1)) * rng.uniform(0.15, 0.45))
    script = Script(tray, NAMES[: rng.choice([2, 2, 2, 3, 4])], _house_rules(rng))
    _play(Hands(script, rng), throws, habits)
    return script.truth(seed, room), tray


def _house_rules(rng: Random) -> HouseRules:
    chances = {"mate": 0.12, "shifting_cargo": 0.3, "dropping_anchor": 0.15, "first_sets_limit": 0.15}
    scoring = rng.choice(["target", "target", "rounds", "points", "chips", "single_round"])
    return HouseRules.parse(
        {key: rng.random() < chance for key, chance in chances.items()}
        | {
            "order": rng.choice(["classic", "classic", "bow_to_stern"]),
            "scoring": scoring,
            "target": {"target": 30, "points": 10}.get(scoring, 3),
            "ties": rng.choice([Ties.ROLL_OFF, *Ties]).value,
            "starter": rng.choice(["listed", "listed", "high_die"]),
            "next_starter": rng.choice([NextStarter.ADMIRALS_CHOICE, *NextStarter]).value,
        }
    )


def _play(hands: Hands, throws: int, habits: Collection[str]) -> None:
    script = hands.script
    hands.tray.wait(0.8)
    while script.game.turn and len(script.throws) < throws:
        if not hands.holding:
            _fidget(hands, habits)
            if script.game.phase is Phase.CHOOSING:
                _choose(hands)
            elif hands.wants_to_stand():
                _stand(hands)
                if not hands.stand_forgotten:
                    continue
        possible = {name: habit for name, habit in HABITS.items() if name in habits and habit.possible(hands)}
        weights = [habit.weight for habit in possible.values()]
        script.habit = hands.rng.choices(list(possible), weights)[0] if possible else "plain"
        HABITS[script.habit].act(hands)
    if script.game.turn is None:
        since = hands.tray.now
        hands.take_over(NAMES[0], clear=True)
        hands.throw(hands.faces(DICE))
        script.note("game_over", since)
    hands.tray.wait(LAST_LOOK_S)


def _fidget(hands: Hands, habits: Collection[str]) -> None:
    for fidget, chance in FIDGETS.items():
        if fidget.__name__ in habits and hands.rng.random() < chance:
            since, told = hands.tray.now, hands.script.deeds
            fidget(hands)
            if hands.script.deeds > told:
                hands.script.note(fidget.__name__, since)
                hands.tray.wait(hands.rng.uniform(0.3, 0.8))


def _stand(hands: Hands) -> None:
    script, since = hands.script, hands.tray.now
    if hands.rng.random() >= FORGETS_TO_STAND:
        script.cue(Action.STAND)
        script.record(Stand())
        if hands.rng.random() < PRESSES_TWICE:
            hands.tray.wait(0.3)
            script.cue(Action.STAND)
        hands.tray.wait(0.1)
    elif play(script.game, Stand()).phase is Phase.PLAYING:
        script.tell("forget to stand")
        script.imply(Stand())
        script.note("forget", since)
        hands.stand_forgotten = True
    else:
        script.tell("forget to stand, with no ordinary turn to come")
        hands.take_over(hands.turn.player, clear=True)
        hands.loose = hands.throw(hands.faces(DICE))
        script.record(Stand())
        script.note("forget", since)
        hands.tray.wait(0.8)


def _choose(hands: Hands) -> None:
    """The admiral presses Stand, names someone on the tablet, or just throws."""
    script, admiral, way = hands.script, hands.turn.player, hands.rng.choice(["press", "tablet", "throw"])
    if way == "throw":
        script.tell("the admiral just throws")
        script.imply(ChooseStarter(admiral))
        hands.stand_forgotten = True
        return
    hands.tray.wait(CHOOSES_FOR_S)
    move = ChooseStarter(admiral if way == "press" else hands.rng.choice(script.game.still_in).name)
    script.cue(*((Action.STAND, None) if way == "press" else (Action.TYPE_IN, move)))
    script.record(move)
    hands.tray.wait(0.1)
