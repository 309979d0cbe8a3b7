import csv
import io
from contextlib import closing

from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.storage.archive import restore_backup, write_backup
from device.table.table import Table


def game(tablet, **cargoes):
    tablet.start(*cargoes, scoring="single_round", ties="split")
    for cargo in cargoes.values():
        state = tablet.score(cargo, 1)
    return state


def tables(tablet):
    rows = lambda season: [(row["name"], row["points"], row["games"], row["wins"]) for row in season["table"]]  # noqa: E731
    return [(season["name"], season["current"], rows(season)) for season in tablet.get("seasons")["seasons"]]


def test_a_game_belongs_to_the_season_in_which_it_finishes(tablet):
    game(tablet, Ann=6, Bo=1)
    tablet.start("Ann", "Bo", scoring="single_round")
    tablet.score(1, 1)
    tablet.post("seasons", name="Winter")
    tablet.score(2, 1)
    tablet.post("seasons", name="Spring")
    tablet.post("undo")
    tablet.post("redo")
    game(tablet, Ann=3, Bo=3, Cy=1)
    tablet.post("seasons/end")
    game(tablet, Ann=6, Bo=1)
    assert tables(tablet) == [
        ("Spring", False, [("Ann", 1.5, 1, 1), ("Bo", 1.5, 1, 1), ("Cy", 0, 1, 0)]),
        ("Winter", False, [("Bo", 1, 1, 1), ("Ann", 0, 1, 0)]),
    ]
    assert tablet.refused("seasons/end")[2] == "No season is running."


def test_a_game_from_before_any_season_stays_out_when_it_is_corrected_and_so_does_practice(tablet):
    game(tablet, Ann=6, Bo=1)
    tablet.post("seasons", name="Winter")
    tablet.post("correct", throw=1, faces=[6, 5, 4, 5, 5])
    tablet.start("Ann", "Bo", scoring="single_round", ties="split")
    tablet.post("virtual/throw")
    tablet.post("skip")
    tablet.score(6, 6)
    assert tables(tablet) == [("Winter", True, [])]


def test_two_wins_of_five_stand_above_two_of_seven(tablet):
    for name, games in (("Ann", 7), ("Bo", 5)):
        for number in range(games):
            game(tablet, **{name: 6 if number < 2 else 1, "Cy": 3})
    assert [row["name"] for row in tablet.get("seasons")["tonight"]] == ["Cy", "Bo", "Ann"]
    for _ in range(12):  # each call adds up at least one game
        players = tablet.get("logbook?period=tonight")["players"]
    assert [(row["name"], row["points"]) for row in players] == [("Cy", 8), ("Bo", 2), ("Ann", 2)]


def test_a_season_follows_renaming_and_deletion_and_its_export_keeps_names_as_text(tablet):
    tablet.post("seasons", name="=Winter")
    game(tablet, Ann=6, Bo=1, Cy=3)
    tablet.start()
    tablet.post("players/rename", player="Ann", to="=1+1")
    tablet.post("players/delete", player="Bo")
    rows = list(csv.DictReader(io.StringIO(tablet.get("seasons.csv").decode("utf-8-sig"))))
    assert [(row["name"], row["player"], row["points"]) for row in rows] == [
        ("'=Winter", "'=1+1", "2.0"),
        ("'=Winter", "Cy", "1.0"),
    ]


def test_a_backup_holds_the_seasons(tmp_path):
    with closing(Table.open(tmp_path / "old")) as table:
        table.seasons.start("Winter")
        write_backup(tmp_path / "old", tmp_path / "backup.zip")
    restore_backup(tmp_path / "new", tmp_path / "backup.zip")
    with closing(Table.open(tmp_path / "new")) as table:
        table.new_game(["Ann"], HouseRules(target=2))
        assert table.play([Throw((6, 5, 4, 3, 3)), Stand()]).record.season == 1
        assert [season.name for season in table.journal.seasons()] == ["Winter"]


def test_buying_back_in_keeps_a_result_and_sitting_a_whole_game_out_gives_none(tablet):
    tablet.post("seasons", name="Winter")
    tablet.start("Ann", "Bo", "Cy", "Di", scoring="chips", chips=1, ties="split")
    tablet.post("sit-out", player="Di")
    for cargo in (6, 6, 1):
        tablet.score(cargo, 1)
    tablet.post("rebuy", player="Cy")
    tablet.post("end")
    assert tables(tablet)[0][2] == [("Ann", 1.5, 1, 1), ("Bo", 1.5, 1, 1), ("Cy", 0, 1, 0)]


def test_a_game_given_up_in_its_first_round_gives_no_points(tablet):
    tablet.start("Eve", "Fay", "Gus")
    tablet.score(6, 6)
    tablet.score(1, 1)
    tablet.post("end")
    assert tablet.get("seasons")["tonight"] == []
