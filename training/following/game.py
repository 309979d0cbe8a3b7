"""Plays one simulated game, which its seed alone decides."""

from collections.abc import Callable, Collection

from device.referee.wanted import stand_in
from device.rules.engine import play
from device.rules.game import Phase
from device.rules.house import HouseRules
from device.rules.seating import new_game
from training.following.colours import choose_colours
from training.following.detector import Detector, Watcher
from training.following.fidgets import FIDGETS
from training.following.habits import HABITS
from training.following.hands import choose_person
from training.following.players import Players
from training.following.room import choose_room
from training.following.styles import STYLES
from training.following.world import Die, World
from training.randomness import RandomGenerator

EVERYTHING = (*STYLES, *HABITS, *FIDGETS)
THROWS_A_GAME = 16
_NAMES = ("Red", "Blue", "Green", "Gold")
_FAVOURED = 8.0


def play_game(
    seed: str,
    watch: Callable[[Players], Watcher],
    without: Collection[str] = (),
    favouring: Collection[str] = (),
    *,
    every_frame: bool = False,
) -> Players:
    """`without` and `favouring` name styles, habits and fidgets that are left out, or are common."""
    rng = RandomGenerator(seed)
    favouring = favouring or rng.sample(EVERYTHING, rng.randint(0, 3))
    taste = {
        name: (name not in without) * (_FAVOURED if name in favouring else rng.scale(0.4, 1.8)) for name in EVERYTHING
    }
    styles = {name: weight * taste[name] for name, (_, weight) in STYLES.items()}
    if rng.happens(0.35):  # the whole table throws one way
        styles[rng.choices(list(styles), list(styles.values()))[0]] *= 300
    world, own_dice = World(choose_room(rng), rng), rng.happens(0.3)
    names = _NAMES[: rng.choice([2, 2, 3, 4])]
    unlike = own_dice and rng.happens(0.5)
    colours, mismatch = choose_colours(rng), rng.uniform(0.05, 0.2) * rng.happens(0.1)
    sets = [choose_colours(rng) if own_dice and rng.happens(0.8) else colours for _ in names]
    people = {
        name: choose_person(rng, styles, rng.scale(0.8, 1.2) if unlike else 1, mismatch, its)
        for name, its in zip(names, sets, strict=True)
    }
    players = Players(world, new_game(names, _house_rules(rng)), people, own_dice=own_dice)
    for colour in rng.choice(sets)[: rng.choice([0, 0, 5, rng.randint(1, 5)])]:
        world.dice.append(Die(rng.randint(1, 6), 1, *world.free_spot(*world.spot(), 0.1), colour=colour))
    world.film = Detector(world, watch(players), every_frame=every_frame).film
    world.wait(rng.uniform(0.5, 2))
    forgets = rng.choice([0.05, 0.3, 0.9])
    while players.game.turn and sum(bool(attempt.moves) for attempt in players.attempts) < THROWS_A_GAME:
        if not players.holding:
            _stand(players, forgets)
            if players.game.turn is None:
                break
            _fidget(players, taste)
        possible = {name: habit.weight * taste[name] for name, habit in HABITS.items() if habit.possible(players)}
        players.habit = rng.choices(list(possible), list(possible.values()))[0]
        players.tell(players.habit)
        HABITS[players.habit].act(players)
    world.wait(1.5)
    return players


def _house_rules(rng: RandomGenerator) -> HouseRules:
    chances = {"mate": 0.12, "shifting_cargo": 0.25, "dropping_anchor": 0.1, "first_sets_limit": 0.15}
    choices = {
        "order": ["classic", "classic", "bow_to_stern"],
        "scoring": ["target", "target", "rounds", "points", "chips", "single_round"],
        "ties": ["roll_off", "roll_off", "split", "carry"],
        "starter": ["listed", "listed", "high_die"],
        "next_starter": ["same", "rotate", "winner", "admirals_choice"],
    }
    flags = {key: rng.happens(chance) for key, chance in chances.items()}
    return HouseRules.parse(flags | {key: rng.choice(values) for key, values in choices.items()})


def _stand(players: Players, forgets: float) -> None:
    """Stands, or chooses who starts, by the button or by letting the next throw say so."""
    while (move := stand_in(players.game)) and (players.game.phase is Phase.CHOOSING or players.rng.happens(0.4)):
        if players.rng.happens(forgets) and play(players.game, move).phase is Phase.PLAYING:
            players.handing_over = True
            return
        players.world.wait(1.6 if players.game.phase is Phase.CHOOSING else 0.3)
        players.cue("stand", move)
        players.hands.pause(0.2, 1)


def _fidget(players: Players, taste: dict[str, float]) -> None:
    for name in players.rng.sample(list(FIDGETS), len(FIDGETS)):
        act, chance, possible = FIDGETS[name]
        if players.rng.happens(chance * taste[name]) and possible(players):
            players.habit = name
            players.tell(name)
            act(players)
            players.world.hurry = 1.0
            if players.rng.happens(0.75):
                players.hands.leave()
                players.hands.pause(0.1, 2)
            players.world.hand.finger = players.world.hand.tremor = 0
