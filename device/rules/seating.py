"""Coming and going: sitting down to a new game, joining, leaving and ending early."""

from collections.abc import Sequence
from dataclasses import replace

from device.rules import flow
from device.rules.errors import BadInput, IllegalMove
from device.rules.game import MOST_PLAYERS, Ending, Game, Phase, Player, RoundState, Seat
from device.rules.house import HouseRules
from device.rules.names import clean_name, name_key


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


def may_leave(game: Game, player: Player) -> bool:
    return player.seat is not Seat.LEFT and game.still_in != (player,)


def join(game: Game, name: str) -> Game:
    """Somebody who left earlier starts afresh, like anyone else."""
    _check_between_rounds(game, "join")
    known = game.player(name)
    if known and known.seat is not Seat.LEFT:
        raise IllegalMove(f"{known.name} is already at the table.")
    if not has_free_seat(game):
        raise IllegalMove(f"The table is full: {MOST_PLAYERS} players is the most.")
    newcomer = Player(known.name if known else name, game.rules.starting_total)
    return _play_on(replace(game, players=(*(p for p in game.players if p is not known), newcomer)))


def leave(game: Game, name: str) -> Game:
    """The leaver gets back the ante of a round that nobody has thrown in."""
    _check_between_rounds(game, "leave")
    player = game.player(name)
    if player is None or player.seat is Seat.LEFT:
        raise IllegalMove(f"{name} is not at the table.")
    if not may_leave(game, player):
        raise IllegalMove(f"{player.name} is the only player. End the game instead.")
    game = replace(game, players=tuple(replace(p, seat=Seat.LEFT) if p is player else p for p in game.players))
    if game.phase is Phase.PLAYING:
        game = _withdraw(game, player.name)
    if len(game.still_in) == 1:
        return flow.finish_with_last_player(_void_open_round(game), Ending.OTHERS_LEFT)
    if not any(turn.player == player.name for round_ in game.rounds for turn in round_.turns):
        # Somebody added by mistake leaves no line on the sheet.
        game = replace(game, players=tuple(p for p in game.players if p.name != player.name))
    return _play_on(game)


def end_early(game: Game) -> Game:
    game = _void_open_round(game)
    return flow.finish(game, game.leaders, Ending.ENDED_EARLY)


def _check_between_rounds(game: Game, verb: str) -> None:
    if not game.between_rounds:
        raise IllegalMove(f"Players {verb} between rounds. Wait until the next round is about to start.")


def _withdraw(game: Game, name: str) -> Game:
    round_ = game.rounds[-1]
    game = flow.pay_from_pot(game, {name: int(name in round_.antes)})
    antes = tuple(payer for payer in round_.antes if payer != name)
    return flow.with_round(game, replace(round_, antes=antes, starter=game.seats_from(round_.starter)[0]))


def _play_on(game: Game) -> Game:
    """Takes up play again with the players now seated."""
    if game.phase is Phase.FIRST_PLAYER:
        return flow.begin(game)
    awaited = game.turn.player if game.turn else None
    if game.phase is Phase.CHOOSING:
        admiral_stayed = any(player.name == awaited for player in game.still_in)
        return game if admiral_stayed else flow.open_round(game, game.rounds[-1].starter)
    game = flow.collect_antes(game)
    return game if awaited in game.owed else flow.next_turn(game)


def _void_open_round(game: Game) -> Game:
    if not game.rounds or game.rounds[-1].state is not RoundState.OPEN:
        return game
    round_ = game.rounds[-1]
    if game.rules.scheme.adds_scores:
        game = flow.credit(game, {turn.player: -turn.score for turn in round_.turns})
    return flow.close_round(flow.pay_from_pot(game, dict.fromkeys(round_.antes, 1)), RoundState.VOID)
