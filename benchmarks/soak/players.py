"""Plays one whole game, which its seed alone decides."""

import traceback
from collections.abc import Collection
from random import Random

from benchmarks.soak.evidence import Evidence, Wishes
from benchmarks.soak.fidgets import FIDGETS
from benchmarks.soak.habits import HABITS
from benchmarks.soak.hands import Hands
from benchmarks.soak.sitting import Sitting, StuckError
from benchmarks.soak.tally import Fault, Tally
from device.cameras.virtual import VirtualTray, random_look
from device.panel import Press
from device.rules import DICE, ChooseStarter, HouseRules, NextStarter, Phase, Stand, Ties, play

THROWS_A_GAME = 25
NAMES = ("Red", "Blue", "Green", "Gold")
FRAME_RATES = (7, 8, 10, 12, 15, 15, 15, 20, 25, 30)
FORGETS_TO_STAND = 0.3
PRESSES_TWICE = 0.15
CHOOSES_FOR_S = 1.6
"""A press sooner than this after a Stand is that Stand pressed twice."""
EVERYTHING = (*HABITS, *(fidget.__name__ for fidget in FIDGETS))


def play_game(
    seed: int, *, throws: int = THROWS_A_GAME, habits: Collection[str] = EVERYTHING, wishes: Wishes | None = None
) -> Tally:
    """Until the game is over or has had that many throws. A plain throw stands in for `habits` left out."""
    rng = Random(f"players {seed}")
    spoilt = rng.choice([0, 0, 0.05, 0.12])
    tray = VirtualTray(seed, random_look(seed), fps=rng.choice(FRAME_RATES), repeats=spoilt, drops=spoilt)
    names, rules = NAMES[: rng.choice([2, 2, 2, 3, 4])], _house_rules(rng)
    evidence = Evidence(seed, tray, wishes or Wishes())
    setting = {"players": names, "rules": rules.to_json(), "tray": tray.outline, "fps": tray.fps, "spoilt": spoilt}
    evidence.say(0, str({**setting, "tray": tray.look.shape.value}))
    sitting = Sitting(seed, tray, names, rules, evidence)
    try:
        _play(Hands(sitting, rng), throws, habits)
    except StuckError as error:
        sitting.fail(Fault.STUCK, str(error))
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1]
        sitting.fail(Fault.STUCK, f"{error!r} at {where.filename}:{where.lineno}")
    finally:
        sitting.table.close()
    evidence.close(setting)
    return sitting.tally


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
    sitting = hands.sitting
    hands.tray.wait(0.8)
    while sitting.game.turn and sitting.tally.throws < throws:
        if not hands.holding:
            _fidget(hands, habits)
            if sitting.game.phase is Phase.CHOOSING:
                _choose(hands)
            elif hands.wants_to_stand():
                _stand(hands)
                if not hands.stand_forgotten:
                    continue
        possible = {name: habit for name, habit in HABITS.items() if name in habits and habit.possible(hands)}
        weights = [habit.weight for habit in possible.values()]
        sitting.habit = hands.rng.choices(list(possible), weights)[0] if possible else "plain"
        HABITS[sitting.habit].act(hands)
    if sitting.game.turn is None:
        sitting.habit = "game_over"
        hands.take_over(NAMES[0], clear=True)
        hands.throw(hands.faces(DICE))
    sitting.finish()


def _fidget(hands: Hands, habits: Collection[str]) -> None:
    for fidget, chance in FIDGETS.items():
        if fidget.__name__ in habits and hands.rng.random() < chance:
            hands.sitting.habit = fidget.__name__
            fidget(hands)
            hands.tray.wait(hands.rng.uniform(0.5, 0.8))
            hands.sitting.check()


def _stand(hands: Hands) -> None:
    sitting = hands.sitting
    sitting.habit, player = "stand", hands.turn.player
    after = play(sitting.game, Stand())
    if hands.rng.random() >= FORGETS_TO_STAND:
        sitting.press(Press.STAND)
        if hands.rng.random() < PRESSES_TWICE:
            hands.tray.wait(0.3)
            sitting.press(Press.STAND)
    elif after.phase is Phase.PLAYING:
        sitting.tell("forget to stand")
        hands.stand_forgotten = True
    else:
        sitting.tell("forget to stand, with no ordinary turn to come")
        hands.take_over(player, clear=True)
        hands.loose = hands.throw(hands.faces(DICE))
    sitting.record(Stand())
    if not hands.stand_forgotten:
        sitting.check()


def _choose(hands: Hands) -> None:
    """The admiral presses Stand, names someone on the tablet, or just throws."""
    sitting, admiral, way = hands.sitting, hands.turn.player, hands.rng.choice(["press", "tablet", "throw"])
    sitting.habit = "admirals_choice"
    if way == "tablet":
        sitting.type_in(ChooseStarter(hands.rng.choice(sitting.game.still_in).name))
        return
    sitting.record(ChooseStarter(admiral))
    if way == "press":
        hands.tray.wait(CHOOSES_FOR_S)
        sitting.press(Press.STAND)
        sitting.check()
    else:
        sitting.tell("the admiral just throws")
        hands.stand_forgotten = True
