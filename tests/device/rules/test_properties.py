"""What holds for every game, over random house rules and random legal play."""

import copy
import json
import random
from collections import Counter
from functools import cache

import pytest

from device.rules.correction import correct, replay
from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.game import Ending, Phase, RoundState, Seat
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
    move_from_json,
    move_to_json,
)
from device.rules.ranking import Stake
from device.rules.seating import new_game, no_round_follows
from device.table.table import Table
from tests.device.rules.playing import random_game, random_move, random_table

GAMES = 400


@cache
def played(seed):
    rng = random.Random(seed)
    return list(random_game(rng, new_game(*random_table(rng)), comings_and_goings=seed % 2 == 1))


def steps(games=GAMES):
    return (step for seed in range(games) for step in played(seed))


def test_the_random_games_reach_every_corner_of_the_rules():
    assert {after.phase for _, _, after in steps()} == set(Phase)
    assert {after.ending for _, _, after in steps()} == {None, *Ending}
    assert {after.roll_off.stake for _, _, after in steps() if after.roll_off} == set(Stake)
    assert len({type(move) for _, move, _ in steps()}) == 11


def test_every_game_ends_and_is_won_by_leaders_who_are_still_in():
    for seed in range(GAMES):
        game = played(seed)[-1][2]
        assert (game.phase, game.turn) == (Phase.OVER, None)
        assert game.winners
        assert set(game.winners) <= {player.name for player in game.still_in}
        # Somebody may sit down with fresh chips while the leaders are rolling off for the game.
        assert set(game.winners) <= set(game.leaders) or any(player.waiting for player in game.players)
        assert all(round_.state is not RoundState.OPEN for round_ in game.rounds)


def test_chips_are_conserved_while_the_same_players_sit():
    def chips(game):
        return game.pot + sum(player.total for player in game.players if player.seat is not Seat.LEFT)

    for before, move, after in steps():
        assert min(after.pot, *(player.total for player in after.players)) >= 0
        if before.rules.scheme.has_pot and not isinstance(move, Leave):
            assert chips(after) == chips(before) + before.rules.chips * isinstance(move, Join | Rebuy)


def test_everybody_playing_has_exactly_one_turn_in_a_finished_round():
    for before, _, after in steps():
        if before.owed and after.rounds[before.round - 1].state is RoundState.FINISHED:
            turns = Counter(turn.player for turn in after.rounds[before.round - 1].turns)
            assert set(turns.values()) <= {1}
            assert {p.name for p in before.players if p.is_playing and p in after.players} <= set(turns)


def test_a_move_is_accepted_exactly_when_it_is_listed_as_legal_and_a_refusal_changes_nothing():
    for _, _, game in list(steps(120))[::7]:
        allowed, untouched = legal(game), copy.deepcopy(game)
        camera_options = {
            Stand(): bool(game.turn and game.turn.can_stand),
            Skip(): bool(allowed.throw),
            EndEarly(): game.turn is not None,
            Join("Zed"): allowed.join,
        }
        camera_options |= {Throw((1,) * count): count in allowed.throw for count in range(1, 7)}
        camera_options[CallLastRound()] = allowed.last_round
        for name in (player.name for player in game.players):
            camera_options[SitOut(name)], camera_options[Rebuy(name)] = name in allowed.sit_out, name in allowed.rebuy
            camera_options[Leave(name)] = name in allowed.leave
            camera_options[ChooseStarter(name)] = name in allowed.starters
            camera_options[HandTurn(name)] = bool(allowed.hand) and name in allowed.hand.to
        for move, is_legal in camera_options.items():
            if is_legal:
                assert play(game, move).moves_played == game.moves_played + 1
            else:
                with pytest.raises(IllegalMove):
                    play(game, move)
        assert game == untouched


def test_stored_moves_replay_to_the_same_game():
    for seed in range(100):
        stored = json.dumps([move_to_json(move) for _, move, _ in played(seed)])
        assert replay(played(seed)[0][0], map(move_from_json, json.loads(stored))) == played(seed)[-1][2]


def test_a_correction_keeps_only_moves_that_replay_and_moves_no_dice_between_players():
    for seed in range(150):
        rng, opening, moves = random.Random(seed), played(seed)[0][0], [move for _, move, _ in played(seed)]
        for index in [at for at, move in enumerate(moves) if isinstance(move, Throw)][seed % 5 :][:1]:
            assert correct(opening, moves, index, moves[index]).dropped == {}
            faces = (rng.randint(1, 6), *moves[index].faces[1:])
            mended, game = correct(opening, moves, index, Throw(faces, moves[index].keep)), opening
            assert sorted([*mended.kept, *mended.dropped]) == list(range(len(moves)))
            for old, move in mended.kept.items():
                assert not isinstance(move, Throw) or game.turn.player == played(seed)[old][0].turn.player
                game = play(game, move)
            assert game == mended.game


@pytest.mark.parametrize("seed", range(12))
def test_undo_restores_the_state_before_redo_takes_it_back_and_the_journal_replays_to_the_same_state(seed, tmp_path):
    rng, table = random.Random(seed), Table.open(tmp_path)
    try:
        history = [table.new_game(*random_table(rng)).game]
        while history[-1].phase is not Phase.OVER and len(history) < 60:
            move = random_move(rng, history[-1])
            if no_round_follows(history[-1]) and isinstance(move, Join | Rebuy | SitOut):
                continue
            history.append(table.play([move]).game)
            with pytest.raises(IllegalMove):
                table.play([Throw((1,) * 6)])
            assert table.snapshot.game == history[-1]
        table.close()
        table = Table.open(tmp_path)
        assert table.snapshot.game == history.pop()
        while history:
            before = table.snapshot
            table.undo()
            after = table.redo()
            assert (after.game, after.record.log) == (before.game, before.record.log)
            assert table.undo().game == history.pop()
    finally:
        table.close()
