"""How play moves on by itself between one move and the next.

    high die -> open a round -> turns -> roll-off for places -> awards -+-> roll-off for the game -> over
                     ^                                                  |
                     +------------------ admiral's choice <-------------+

Each function takes the game as far as it can go without another move. Most games skip most of the stops.
"""

from collections.abc import Mapping
from dataclasses import replace

from device.rules.game import Ending, Game, Phase, Player, Round, RoundState, Seat
from device.rules.house import NextStarter, Starter, Ties
from device.rules.ranking import Places, RollOff, Stake, awards, first_place
from device.rules.turn import Turn


def begin(game: Game) -> Game:
    game = _call_to_the_table(game)
    names = tuple(player.name for player in game.players if player.is_playing)
    if game.rules.starter is Starter.HIGH_DIE:
        return hold(game, RollOff(Stake.START, (names,)))
    return open_round(game, names[0])


def open_round(game: Game, starter: str) -> Game:
    """A starter who is not playing passes to the next seat."""
    game = _call_to_the_table(game)
    playing = {player.name for player in game.players if player.is_playing}
    if game.rules.scheme.one_round:
        game = credit(game, {player.name: -player.total for player in game.players})
    opened = Round(len(game.rounds) + 1, next(name for name in game.seats_from(starter) if name in playing))
    return next_turn(collect_antes(replace(game, phase=Phase.PLAYING, rounds=(*game.rounds, opened))))


def _call_to_the_table(game: Game) -> Game:
    """Lets in those who were waiting for a new round, and those sitting out if nobody else is left to play."""
    needed = all(player.away for player in game.still_in)
    players = (
        replace(p, waiting=False, away=p.away and not needed) if p.waiting or p.away else p for p in game.players
    )
    return replace(game, players=tuple(players))


def collect_antes(game: Game) -> Game:
    """Takes a chip from each player in who has one and has not paid for this round."""
    if not game.rules.scheme.has_pot:
        return game
    round_ = game.rounds[-1]
    payers = tuple(p.name for p in game.players if p.is_playing and p.total and p.name not in round_.antes)
    return with_round(pay_from_pot(game, dict.fromkeys(payers, -1)), replace(round_, antes=round_.antes + payers))


def next_turn(game: Game) -> Game:
    if owed := game.owed:
        return replace(game, turn=Turn(owed[0], game.throws_allowed))
    places = game.rounds[-1].places
    if game.rules.ties is Ties.ROLL_OFF:
        return hold(game, RollOff(Stake.ROUND, places, _places_at_stake(game)))
    return _award(game, places)


def score_turn(game: Game, turn: Turn) -> Game:
    """Puts a turn that has ended on the sheet."""
    rules, round_ = game.rules, game.rounds[-1]
    game = with_round(game, replace(round_, turns=(*round_.turns, turn)))
    if turn.throws and any(player.must_throw for player in game.players):
        players = (replace(each, must_throw=False) if each.name == turn.player else each for each in game.players)
        game = replace(game, players=tuple(players))
    if rules.scheme.adds_scores:
        game = credit(game, {turn.player: turn.score})
    if rules.is_race and not rules.finish_round and _goal_reached(game) and game.owed:
        return finish(close_round(game, RoundState.CUT_SHORT), game.leaders, Ending.TARGET)
    return next_turn(game)


def hold(game: Game, roll_off: RollOff) -> Game:
    """Waits for the roll-off's next throw, or acts on its result if nothing is left to settle."""
    if absent := {player.name for player in game.players if player.away}:
        roll_off = roll_off.passing_over(absent)
    if tied := roll_off.tied:
        starting = roll_off.stake is Stake.START
        turn = Turn(tied[len(roll_off.sums)], rolls_allowed=1, to_throw=1 if starting else game.rules.cargo_dice)
        return replace(game, phase=Phase.FIRST_PLAYER if starting else Phase.ROLL_OFF, roll_off=roll_off, turn=turn)
    game = replace(game, roll_off=None)
    match roll_off.stake:
        case Stake.START:
            return open_round(game, roll_off.places[0][0])
        case Stake.ROUND:
            return _award(game, roll_off.places)
        case Stake.GAME:
            return finish(game, roll_off.places[0], Ending.ROLL_OFF if roll_off.to_target else Ending.ROUND_LIMIT)


def finish(game: Game, winners: tuple[str, ...], ending: Ending) -> Game:
    in_seat_order = tuple(player.name for player in game.players if player.name in winners)
    return replace(game, phase=Phase.OVER, turn=None, roll_off=None, winners=in_seat_order, ending=ending)


def finish_with_last_player(game: Game, ending: Ending) -> Game:
    """The only player still in takes what is left of the pot, and wins."""
    (last,) = game.still_in
    return finish(pay_from_pot(game, {last.name: game.pot}), (last.name,), ending)


def close_round(game: Game, state: RoundState) -> Game:
    totals = tuple((player.name, player.total) for player in game.players)
    return with_round(game, replace(game.rounds[-1], state=state, totals=totals))


def with_round(game: Game, latest: Round) -> Game:
    return replace(game, rounds=(*game.rounds[:-1], latest))


def credit(game: Game, amounts: Mapping[str, int]) -> Game:
    players = tuple(
        replace(player, total=player.total + amounts[player.name]) if amounts.get(player.name) else player
        for player in game.players
    )
    return replace(game, players=players)


def pay_from_pot(game: Game, amounts: Mapping[str, int]) -> Game:
    """The only way that chips move, so that none is ever made or lost. A negative amount is paid in."""
    return replace(credit(game, amounts), pot=game.pot - sum(amounts.values()))


def _goal_reached(game: Game) -> bool:
    goal = game.rules.goal
    return goal is not None and any(player.total >= goal for player in game.still_in)


def is_due_to_end(game: Game) -> bool:
    return _goal_reached(game) or game.is_last_round


def _places_at_stake(game: Game) -> int:
    """In a race a round's first place earns nothing, and matters only if it decides who starts another round."""
    if not game.rules.is_race:
        return game.rules.scheme.places
    winner_decides = game.rules.next_starter in (NextStarter.WINNER, NextStarter.ADMIRALS_CHOICE)
    return int(winner_decides and not is_due_to_end(game))


def _award(game: Game, places: Places) -> Game:
    rules = game.rules
    winners, earned = first_place(places, rules.ties), awards(places, rules, game.pot)
    game = with_round(game, replace(game.rounds[-1], winners=winners, awards=tuple(earned.items())))
    game = close_round((pay_from_pot if rules.scheme.has_pot else credit)(game, earned), RoundState.FINISHED)
    if winners and rules.scheme.one_round:
        return finish(game, winners, Ending.BEST_SCORE)
    if winners and rules.scheme.has_pot:
        game = _put_out_the_broke(game)
        if len(game.still_in) == 1:
            return finish_with_last_player(game, Ending.LAST_IN)
    return _decide_game(game) if is_due_to_end(game) else _next_round(game)


def _put_out_the_broke(game: Game) -> Game:
    broke = [player for player in game.still_in if not player.total]
    return replace(game, players=tuple(Player(p.name, 0, Seat.OUT) if p in broke else p for p in game.players))


def _decide_game(game: Game) -> Game:
    leaders, to_target = game.leaders, _goal_reached(game)
    if winners := first_place((leaders,), game.rules.ties):
        return finish(game, winners, Ending.TARGET if to_target else Ending.ROUND_LIMIT)
    if game.rules.ties is Ties.CARRY:
        return _next_round(game)
    in_round_order = [turn.player for turn in game.rounds[-1].turns if turn.player in leaders]
    tied = tuple(dict.fromkeys([*in_round_order, *leaders]))
    return hold(game, RollOff(Stake.GAME, (tied,), to_target=to_target))


def _next_round(game: Game) -> Game:
    last = game.rounds[-1]
    winner = last.winners[0] if len(last.winners) == 1 else None
    match game.rules.next_starter:
        case NextStarter.ROTATE:
            return open_round(game, next((s for s in game.seats_from(last.starter) if s != last.starter), last.starter))
        case NextStarter.WINNER if winner:
            return open_round(game, winner)
        case NextStarter.ADMIRALS_CHOICE if winner and len(game.still_in) > 1 and winner in game.present:
            return replace(game, phase=Phase.CHOOSING, turn=Turn(winner, rolls_allowed=0, to_throw=0))
        case _:
            return open_round(game, last.starter)
