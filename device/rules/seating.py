"""Coming and going: sitting down to a new game, joining, leaving, sitting out, buying back in and ending early."""

from collections.abc import Sequence
from dataclasses import replace

from device.rules import flow
from device.rules.errors import BadInput, IllegalMove
from device.rules.game import MOST_PLAYERS, Ending, Game, Phase, Player, RoundState, Seat
from device.rules.house import HouseRules
from device.rules.moves import Join, Move, Rebuy, SitOut
from device.rules.names import clean_name, name_key
from device.rules.turn import Turn, after_skip


def new_game(names: Sequence[str], rules: HouseRules) -> Game:
    """Seats the players in the order given. Raises BadInput unless they make a table."""
    if not isinstance(names, list | tuple):
        raise BadInput('"players" must be a list of names, such as ["Red", "Blue"].')
    if not 1 <= len(names) <= MOST_PLAYERS:
        raise BadInput(f"A game takes 2 to {MOST_PLAYERS} players, or one for practice, not {len(names)}.")
    seated: dict[str, Player] = {}
    for name in map(clean_name, names):
        if twin := seated.get(name_key(name)):
            raise BadInput(f"Two players are both called {twin.name}. Give each a name of their own.")
        seated[name_key(name)] = Player(name, rules.starting_total)
    if len(seated) == 1 and not rules.is_race:
        raise BadInput('One player alone can practise only under "target" scoring. Add a player, or play to a target.')
    return flow.begin(Game(rules, tuple(seated.values())))


def has_free_seat(game: Game) -> bool:
    return sum(player.seat is not Seat.LEFT for player in game.players) < MOST_PLAYERS


def no_round_follows(game: Game) -> bool:
    """Unless this one is undecided. Whoever had to wait for the next round would never play."""
    return game.phase in (Phase.PLAYING, Phase.ROLL_OFF) and (flow.is_due_to_end(game) or game.rules.scheme.one_round)


def may_leave(game: Game, player: Player) -> bool:
    return player.seat is not Seat.LEFT and game.still_in != (player,)


def may_sit_out(game: Game, player: Player) -> bool:
    return player.name in game.present and len(game.present) > 1


def may_rebuy(player: Player) -> bool:
    return player.seat is Seat.OUT


def join(game: Game, name: str, must_throw: bool) -> Game:
    """Somebody who left earlier starts afresh, like anyone else."""
    known = game.player(name)
    if known and known.seat is not Seat.LEFT:
        raise IllegalMove(f"{known.name} is already at the table.")
    if not has_free_seat(game):
        raise IllegalMove(f"The table is full: {MOST_PLAYERS} players is the most.")
    name, waiting = known.name if known else name, not game.between_rounds
    newcomer = Player(name, game.rules.starting_total, waiting=waiting, must_throw=must_throw)
    return _play_on(replace(game, players=(*(p for p in game.players if p is not known), newcomer)))


def leave(game: Game, name: str) -> Game:
    """The leaver gets back the ante of a round that nobody has thrown in."""
    player, begun = _at_the_table(game, name), not game.between_rounds
    if not may_leave(game, player):
        raise IllegalMove(f"{player.name} is the only player. End the game instead.")
    game = _with_player(game, Player(player.name, player.total, Seat.LEFT))
    if begun:
        game = _leave_in_play(game, player)
    elif game.phase is Phase.PLAYING:
        game = _withdraw(game, player.name)
    if len(game.still_in) == 1:
        if not begun:
            game = _void_open_round(game)
        elif _round_is_open(game):
            game = flow.close_round(game, RoundState.CUT_SHORT)
        return flow.finish_with_last_player(game, Ending.OTHERS_LEFT)
    if not any(player.name in (*each.leavers, *(turn.player for turn in each.turns)) for each in game.rounds):
        # Somebody added by mistake leaves no line on the sheet.
        game = replace(game, players=tuple(p for p in game.players if p.name != player.name))
    return _play_on(game)


def sit_out(game: Game, name: str) -> Game:
    """As with leaving, the ante of a round that nobody has thrown in goes back."""
    player = _at_the_table(game, name)
    if player.name not in game.present:
        raise IllegalMove(f"{player.name} is {'already sitting out' if player.away else 'out of chips'}.")
    if not may_sit_out(game, player):
        raise IllegalMove(f"Somebody must be left to play, so {player.name} cannot sit out. Pause the game instead.")
    if game.turn and player.name in game.owed:
        turn = game.turn if game.turn.player == player.name else Turn(player.name, game.throws_allowed)
        game = _skip(_withdraw(game, player.name) if game.between_rounds else game, turn)
    return _play_on(_with_player(game, replace(_at_the_table(game, name), away=True)))


def come_back(game: Game, name: str) -> Game:
    player = _at_the_table(game, name)
    if not player.away:
        raise IllegalMove(f"{player.name} is not sitting out.")
    return _play_on(_with_player(game, replace(player, away=False, waiting=True)))


def rebuy(game: Game, name: str, must_throw: bool) -> Game:
    player = _at_the_table(game, name)
    if not may_rebuy(player):
        raise IllegalMove(f"Only a player who is out of chips can buy back in, and {player.name} is still in.")
    game = flow.with_round(game, replace(game.rounds[-1], rebuys=(*game.rounds[-1].rebuys, player.name)))
    return _with_player(game, Player(player.name, game.rules.starting_total, waiting=True, must_throw=must_throw))


def end_early(game: Game, needs_a_round: bool) -> Game:
    game = _void_open_round(game)
    undecided = needs_a_round and not any(round_.state is RoundState.FINISHED for round_ in game.rounds)
    return flow.finish(game, () if undecided else game.leaders, Ending.ENDED_EARLY)


def _at_the_table(game: Game, name: str) -> Player:
    player = game.player(name)
    if player is None or player.seat is Seat.LEFT:
        raise IllegalMove(f"{name} is not at the table.")
    return player


def _with_player(game: Game, player: Player) -> Game:
    return replace(game, players=tuple(player if each.name == player.name else each for each in game.players))


def _round_is_open(game: Game) -> bool:
    return bool(game.rounds) and game.rounds[-1].state is RoundState.OPEN


def _skip(game: Game, turn: Turn) -> Game:
    return flow.with_round(game, replace(game.rounds[-1], turns=(*game.rounds[-1].turns, after_skip(turn))))


def _leave_in_play(game: Game, player: Player) -> Game:
    if game.turn and game.turn.player == player.name and game.turn.throws:
        game = _skip(game, game.turn)
    if _round_is_open(game) and not player.waiting:
        game = flow.with_round(game, replace(game.rounds[-1], leavers=(*game.rounds[-1].leavers, player.name)))
    return replace(game, roll_off=game.roll_off and game.roll_off.without(player.name))


def _withdraw(game: Game, name: str) -> Game:
    round_ = game.rounds[-1]
    game = flow.pay_from_pot(game, {name: int(name in round_.antes)})
    antes = tuple(payer for payer in round_.antes if payer != name)
    return flow.with_round(game, replace(round_, antes=antes, starter=game.seats_from(round_.starter)[0]))


def _play_on(game: Game) -> Game:
    """Takes up play again with the players now seated."""
    if game.phase is Phase.FIRST_PLAYER and not game.tosses:
        return flow.begin(replace(game, roll_off=None))
    if game.roll_off:
        return flow.hold(game, game.roll_off)
    awaited = game.turn.player if game.turn else None
    if game.phase is Phase.CHOOSING:
        return game if awaited in game.present else flow.open_round(game, game.rounds[-1].starter)
    game = flow.collect_antes(game)
    return game if awaited in game.owed else flow.next_turn(game)


def _void_open_round(game: Game) -> Game:
    if not _round_is_open(game):
        return game
    round_ = game.rounds[-1]
    if game.rules.scheme.adds_scores:
        afresh = {player.name for player in game.still_in if player.name in round_.leavers}
        game = flow.credit(game, {turn.player: -turn.score for turn in round_.turns if turn.player not in afresh})
    return flow.close_round(flow.pay_from_pot(game, dict.fromkeys(round_.antes, 1)), RoundState.VOID)


def comes_too_late(move: Move, game: Game) -> bool:
    """Whether it seats somebody who would play only from the next round, when none follows."""
    comes_back = isinstance(move, Rebuy) or (isinstance(move, SitOut) and not move.away)
    return (comes_back or (isinstance(move, Join) and not game.between_rounds)) and no_round_follows(game)
