"""Playing games in the table's words, scripted or at random."""

from device.rules.correction import replay
from device.rules.engine import play
from device.rules.game import Phase
from device.rules.house import HouseRules, NextStarter, Order, Scoring, Starter, Ties
from device.rules.legal_moves import legal
from device.rules.moves import (
    CallLastRound,
    ChooseStarter,
    EndEarly,
    HandTurn,
    Join,
    Leave,
    Rebuy,
    SitOut,
    Skip,
    Stand,
    Throw,
)
from device.rules.seating import new_game

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", *(f"Guest {seat}" for seat in range(9, 21))]


def start(players=2, **rules):
    return new_game(NAMES[:players], HouseRules.parse(rules))


def moves(script):
    """Each word is a move: "65221" throws those dice, "5k4" throws a 5 keeping the 4, and "stand" or "skip"."""
    found = []
    for word in script.split():
        faces, _, keep = word.partition("k")
        found.append(
            {"stand": Stand(), "skip": Skip()}.get(word) or Throw(tuple(map(int, faces)), int(keep) if keep else None)
        )
    return found


def throw(game, script):
    return replay(game, moves(script))


def score(game, *scores):
    """Plays a turn for each score, under the classic order with no mate or anchor."""
    for points in scores:
        if points:
            game = throw(game, f"654{points // 2}{points - points // 2}")
            game = play(game, Stand()) if game.turn and game.turn.can_stand else game
        else:
            game = throw(game, "11111 " * game.turn.rolls_allowed)
    return game


def totals(game):
    return [player.total for player in game.players]


def awaited(game):
    return game.phase.value, game.turn.player


def random_rules(rng):
    """Any combination, with low targets so that games are short."""
    rules = {key: rng.random() < 0.4 for key in ("mate", "shifting_cargo", "dropping_anchor", "first_sets_limit")}
    choices = {"order": Order, "scoring": Scoring, "ties": Ties, "starter": Starter, "next_starter": NextStarter}
    rules |= {key: rng.choice(list(kind)).value for key, kind in choices.items()}
    target = rng.randint(1, 20 if rules["scoring"] == "target" else 4)
    rules["round_limit"] = rng.choice((0, 0, 0, 1, 3))
    return HouseRules.parse(rules | {"target": target, "chips": rng.randint(1, 2), "finish_round": rng.random() < 0.5})


def random_table(rng):
    rules = random_rules(rng)
    return NAMES[: rng.randint(1 if rules.is_race else 2, 8)], rules


def random_move(rng, game, comings_and_goings=True):
    """A legal move. The dice lean towards full crews and equal cargo, since ties are where rules get intricate."""
    allowed = legal(game)
    if comings_and_goings and rng.random() < 0.12:
        rare = [Leave(name) for name in allowed.leave[:: rng.choice((1, -1))][:1]] + [Skip()] * bool(allowed.throw)
        rare += [Join(f"New {game.moves_played}")] * allowed.join + [EndEarly()] * (rng.random() < 0.05)
        rare += [HandTurn(rng.choice(allowed.hand.to))] if allowed.hand else []
        rare += [SitOut(name) for name in rng.sample(allowed.sit_out, min(1, len(allowed.sit_out)))]
        rare += [SitOut(player.name, away=False) for player in game.players if player.away]
        rare += [Rebuy(name) for name in allowed.rebuy[:1]]
        rare += [Join(player.name) for player in game.players if player.seat == "left"][: allowed.join]
        rare += [CallLastRound()] * (allowed.last_round and rng.random() < 0.2)
        if rare:
            return rng.choice(rare)
    if allowed.starters:
        return ChooseStarter(rng.choice(allowed.starters))
    if game.turn and game.turn.can_stand and rng.random() < 0.6:
        return Stand()
    count = rng.choice(allowed.throw)
    wanted = game.rules.roles[len(game.turn.crew) :] if game.phase is Phase.PLAYING and rng.random() < 0.5 else ()
    faces = [*wanted, *(rng.randint(1, rng.choice((2, 6))) for _ in range(count - len(wanted)))]
    return Throw(tuple(faces), rng.choice((None, *game.turn.cargo)) if count < game.turn.to_throw else None)


def random_game(rng, game, comings_and_goings=True):
    """Yields (before, move, after) until the game is over."""
    while game.phase is not Phase.OVER:
        assert game.moves_played < 20_000, "this game does not end"
        move = random_move(rng, game, comings_and_goings)
        before, game = game, play(game, move)
        yield before, move, game
