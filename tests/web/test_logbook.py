import csv
import io

from device.scoreboard.games import PAGE
from tests.device.table.playing import finish_a_game


def test_an_empty_logbook_opens(tablet):
    logbook = tablet.get("logbook")
    assert (logbook["count"], logbook["games"], logbook["fairness"]["verdict"]) == (0, [], "too_few")
    assert tablet.get("remembered")["players"] == []


def test_the_logbook_lists_games_latest_first_a_page_at_a_time(site, tablet):
    for _ in range(PAGE + 2):
        finish_a_game(site.table)
    first = tablet.get("logbook")
    rest = tablet.get(f"games?before={first['games'][-1]['id']}")
    assert [game["id"] for game in first["games"] + rest["games"]] == list(range(PAGE + 2, 0, -1))
    assert (first["more"], rest["more"]) == (True, False)
    assert [game["current"] for game in first["games"][:2]] == [True, False]


def test_the_game_just_finished_is_in_the_statistics(site, tablet):
    finish_a_game(site.table)
    logbook = tablet.get("logbook")
    players = [(each["name"], each["wins"], each["mean_cargo"]) for each in logbook["players"]]
    assert (players, logbook["uncounted"]) == ([("Red", 1, 12), ("Blue", 0, 2)], 0)


def test_the_last_players_and_rules_are_remembered_and_an_old_game_resumed(tablet):
    tablet.start("Green", "Gold")
    left = tablet.score(3, 4)
    tablet.start("Red", "Blue", mate=True)
    tablet.post("coach", on=True)
    remembered = tablet.get("remembered")
    assert (remembered["players"], remembered["rules"]["mate"], remembered["coach"]) == (["Red", "Blue"], True, True)
    assert remembered["names"] == ["Blue", "Red", "Gold", "Green"]
    assert tablet.get(f"games/{left['game']}")["sheet"] == left["sheet"]
    assert tablet.post("games/resume", game=left["game"])["players"] == left["players"]


def test_deleting_a_player_and_then_the_game(site, tablet):
    game = finish_a_game(site.table).record.id
    assert tablet.post("players/delete", player="red")["phase"] == "idle"
    assert tablet.get(f"games/{game}")["winners"] == ["Former player"]
    assert tablet.get("remembered")["players"] == tablet.get("remembered")["names"] == ["Blue"]
    tablet.post("games/delete", game=game)
    assert tablet.client.get(f"/api/games/{game}").status_code == 404


def test_exports_are_downloads_that_keep_names_as_text(site, tablet):
    finish_a_game(site.table, "=1+1", "<b>海</b>")
    with tablet.client.get("/api/export.csv") as response:
        assert "attachment" in response.headers["Content-Disposition"]
        rows = list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))
    assert [row["player"] for row in rows] == ["'=1+1", "<b>海</b>"]
    assert tablet.get("export.json")["games"][0]["winners"] == ["=1+1"]


def test_a_damaged_game_is_refused_by_number_and_spoils_nothing_else(site, tablet):
    for _ in range(3):
        finish_a_game(site.table)
    tablet.post("games/delete", game=3)
    with site.table.journal.transaction() as database:
        database.execute("UPDATE records SET packed = x'00' WHERE game = 2")
    assert "Game 2 " in tablet.client.get("/api/games/2").json["error"]
    assert [game["id"] for game in tablet.get("export.json")["games"]] == [1]
    assert tablet.get("remembered")["names"] == ["Blue", "Red"]


def test_a_player_is_renamed_everywhere_and_merged_only_when_asked(tablet):
    for names in (("Red", "Blue"), ("Rde", "Green")):
        tablet.start(*names)
        tablet.post("sit-out", player=names[0], away=True)
    assert tablet.refused("players/rename", player="Rde", to="Red")[0] == 409
    assert tablet.refused("players/rename", player="Rde", to="Green", merge=True)[0] == 409
    state = tablet.post("players/rename", player="Rde", to="Red", merge=True)
    assert (state["away"], state["flags"][0]) == (["Red"], 0)
    assert [len(tablet.get(f"games?player={name}")["games"]) for name in ("red", "Blue", "Rde")] == [2, 1, 0]


def test_a_game_ended_in_round_1_has_no_winner_and_its_turn_is_not_shown_as_scored(tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 3, 3)
    tablet.post("stand")
    state = tablet.post("end")
    assert (state["winners"], state["last_turn"]["ending"], state["last_turn"]["score"]) == ([], "void", None)
