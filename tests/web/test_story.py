"""The logbook tells a game as it was."""


def test_the_logbook_says_who_left_and_which_round_was_called_the_last(tablet):
    tablet.start("Ann", "Bo", "Cy", round_limit=9)
    tablet.score(6, 6)
    tablet.post("leave", player="Ann")
    tablet.post("last-round")
    tablet.score(1, 1)
    tablet.score(1, 2)
    [line] = tablet.get("games")["games"]
    assert [(each["left"], each["points"]) for each in line["players"]] == [(True, 0), (False, 1), (False, 2)]
    assert tablet.get("games/1")["rules"]["round_limit"] == 1


def test_a_mistyped_latecomer_leaves_no_name_and_blocks_no_merge(tablet):
    tablet.start("Jhon", "Bo")
    tablet.score(1, 1)
    tablet.start("Ann", "Bo")
    tablet.score(1, 1)
    for path, name in (("join", "Jhon"), ("leave", "Jhon"), ("join", "Typo"), ("leave", "Typo"), ("join", "John")):
        tablet.post(path, player=name)
    assert "Typo" not in tablet.get("remembered")["names"]
    tablet.post("players/rename", player="Jhon", to="john", merge=True)
    state = tablet.post("players/rename", player="Ann", to="Typo")
    assert [each["name"] for each in state["players"]] == ["Typo", "Bo", "John"]
    assert [each["name"] for each in tablet.get("games/1")["players"]] == ["John", "Bo"]


def test_renaming_keeps_redo(tablet):
    tablet.start()
    tablet.score(1, 1)
    tablet.post("sit-out", player="Red")
    tablet.post("undo")
    tablet.post("players/rename", player="Red", to="Ruby")
    assert tablet.post("redo")["away"] == ["Ruby"]


def test_five_dice_typed_when_standing_wins_count_as_the_stand(tablet):
    tablet.start(target=5)
    tablet.throw(6, 5, 4, 3, 3)
    assert tablet.throw(1, 1, 2, 2, 3, stand_first=True)["winners"] == ["Red"]
