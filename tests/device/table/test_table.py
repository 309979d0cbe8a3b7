import random
import threading
from contextlib import suppress

import pytest

from device.rules.errors import BadInput, IllegalMove
from device.rules.game import Phase
from device.rules.house import HouseRules
from device.rules.moves import ChooseStarter, EndEarly, HandTurn, Join, Leave, Skip, Stand, Throw
from device.storage.failures import StaleVersion
from device.storage.record import Source
from device.table.committer import PICTURES_KEPT
from device.table.snapshot import ChangeKind
from device.table.table import Table
from tests.device.table.playing import finish_a_game, score, stand, start, throw, totals


def test_nothing_can_be_played_before_a_game_is_started(table):
    for command in (lambda: throw(table, 1, 2, 3, 4, 5), table.undo, table.rematch, lambda: table.set_paused(True)):
        with pytest.raises(IllegalMove, match="No game"):
            command()
    assert table.snapshot.version == 0


def test_the_version_rises_with_every_change_undo_and_a_new_game_included(table):
    snapshots = [start(table), throw(table, 6, 5, 4, 1, 1), table.undo(), table.set_paused(True), start(table)]
    assert [each.version for each in snapshots] == [1, 2, 3, 4, 5]


def test_switching_the_coach_on_leaves_the_version_alone(table):
    before = start(table)
    after = table.set_coach(True)
    assert (after.version, after.record.coach, after.change.kind) == (before.version, True, ChangeKind.OTHER)


def test_of_many_stands_at_once_on_one_version_only_one_counts(table):
    start(table)
    version = throw(table, 6, 5, 4, 3, 3).version
    stale = []

    def tap():
        try:
            table.play([Stand()], version=version)
        except StaleVersion as error:
            stale.append(error)

    taps = [threading.Thread(target=tap) for _ in range(8)]
    for each in taps:
        each.start()
    for each in taps:
        each.join()
    assert (len(stale), totals(table)) == (7, {"Red": 6, "Blue": 0})


def test_a_change_is_in_the_journal_before_anyone_hears_of_it(table):
    heard = []
    table.subscribe(lambda snapshot: heard.append((snapshot.version, table.journal.head().version)))
    start(table)
    score(table, 1, 2)
    assert heard == [(1, 1), (2, 2), (3, 3)]


def test_a_failing_subscriber_is_logged_and_holds_up_nobody(table, caplog):
    heard = []
    table.subscribe(lambda _: 1 / 0)
    table.subscribe(heard.append)
    assert [start(table)] == heard
    assert "ZeroDivisionError" in caplog.text


def test_a_step_with_one_illegal_move_is_refused_whole(table):
    start(table)
    before = throw(table, 6, 5, 4, 3, 3)
    with pytest.raises(IllegalMove):
        table.play([Stand(), Throw((1, 2))], Source.CAMERA)
    assert table.snapshot is before


def test_one_undo_takes_back_an_understood_stand_and_the_next_throw(table):
    start(table)
    before = throw(table, 6, 5, 4, 3, 3)
    played = table.play([Stand(), Throw((1, 2, 3, 1, 2))], Source.CAMERA)
    undone = table.undo()
    assert (undone.game, undone.change.camera_step) == (before.game, played.version)
    assert table.undo().change.camera_step is None


def test_the_move_that_ended_the_game_can_be_undone(table):
    finish_a_game(table)
    game = table.undo().game
    assert (game.phase, game.turn.player, game.turn.can_stand) == (Phase.PLAYING, "Blue", True)


def test_a_late_cargo_die_amends_the_throw_even_if_that_ended_the_game(table):
    start(table, shifting_cargo=True, target=10)
    throw(table, 6, 5, 4, 6, 1)
    before = throw(table, 2)
    assert throw(table, 5).game.winners == ("Red",)
    assert totals(table) == {"Red": 11, "Blue": 0}
    assert throw(table, 5, 1, amend=True).game.phase is Phase.PLAYING
    assert totals(table) == {"Red": 6, "Blue": 0}
    assert table.undo().game == before.game


def test_a_pause_stops_play_but_not_mending(table):
    start(table)
    throw(table, 6, 5, 4, 3, 3)
    table.set_paused(True)
    with pytest.raises(IllegalMove, match="paused"):
        stand(table)
    assert table.correct(0, Throw((6, 5, 4, 3, 2))).paused
    assert not table.play([EndEarly()]).paused


def test_a_rematch_seats_those_who_stayed_under_the_same_rules(table):
    table.new_game(["Red", "Blue", "Green"], HouseRules.parse({"mate": True}), coach=True)
    with pytest.raises(IllegalMove, match="not over"):
        table.rematch()
    table.play([Leave("Blue"), Join("Gold"), EndEarly()])
    record = table.rematch().record
    assert (record.names, record.rules.mate, record.coach) == (("Red", "Green", "Gold"), True, True)


def test_only_the_latest_pictures_of_the_current_game_are_held(table):
    start(table, target=1000)
    steps = [throw(table, 1, 1, 1, 1, 1, picture=b"%d" % n).version for n in range(PICTURES_KEPT + 1)]
    assert (table.picture(steps[0]), table.picture(steps[1])) == (None, b"1")
    start(table)
    assert table.picture(steps[-1]) is None


def test_a_restart_resumes_the_game_with_its_version_pause_and_undo(open_table):
    table = open_table()
    start(table)
    score(table, 3, 4)
    before = table.set_paused(True)
    table.close()
    table = open_table()
    assert (table.snapshot.version, table.snapshot.game, table.snapshot.paused) == (before.version, before.game, True)
    assert table.undo().game.turn.cargo == (3, 4)


def _random_rules(dice):
    flags = ("mate", "shifting_cargo", "dropping_anchor", "first_sets_limit", "finish_round")
    return {flag: dice.random() < 0.3 for flag in flags} | {
        "scoring": dice.choice(["target", "single_round", "rounds", "points", "chips"]),
        "ties": dice.choice(["roll_off", "split", "carry"]),
        "starter": dice.choice(["listed", "high_die"]),
        "next_starter": dice.choice(["same", "rotate", "winner", "admirals_choice"]),
    }


def _try_something(table, dice):
    record, turn = table.snapshot.record, table.snapshot.game.turn
    name = dice.choice(["Red", "Blue", "Green", "Gold"])
    faces = [dice.choice([1, 4, 5, 6]) for _ in range(5)]
    if dice.random() < 0.15 and record.played:
        position = dice.randrange(len(record.played))
        count = len(getattr(record.played[position].move, "faces", "?"))
        return table.correct(position, Throw(faces[:count]), confirm=dice.random() < 0.3)
    others = [Stand(), Stand(), Stand(), Skip(), ChooseStarter(name), HandTurn(name), Join(name), Leave(name)]
    move = Throw(faces[: turn.to_throw]) if turn and dice.random() < 0.5 else dice.choice(others)
    return table.play([move], dice.choice(list(Source)), unconfirmed=dice.random() < 0.2)


@pytest.mark.parametrize("seed", range(20))
def test_in_random_play_refusals_change_nothing_the_journal_replays_and_undo_retraces_every_step(table, seed):
    dice = random.Random(seed)
    trail = [start(table, "Red", "Blue", "Green", **_random_rules(dice))]
    for _ in range(120):
        with suppress(IllegalMove, BadInput):
            if (after := _try_something(table, dice)) is not trail[-1]:
                trail.append(after)
        assert table.snapshot is trail[-1]
    restarted = Table(table.journal).snapshot
    assert (restarted.game, restarted.record, restarted.version) == (trail[-1].game, trail[-1].record, len(trail))
    for earlier in reversed(trail[:-1]):
        undone = table.undo()
        assert (undone.game, undone.record.played) == (earlier.game, earlier.record.played)
