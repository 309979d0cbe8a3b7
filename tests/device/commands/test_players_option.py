import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from device.cli import cargotray


@pytest.fixture
def replay(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "empty.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (320, 240))
    writer.write(np.full((240, 320, 3), 90, np.uint8))
    writer.release()
    runner = CliRunner(mix_stderr=False) if hasattr(CliRunner(), "mix_stderr") else CliRunner()
    return lambda *options: runner.invoke(cargotray, ["replay", str(tmp_path / "empty.avi"), *options])


@pytest.mark.parametrize("given", [["Ann,Bo"], ["Ann;Bo"], [" Ann ; Bo, "], ["Ann", "Bo"]])
def test_players_are_split_however_they_are_listed(replay, given):
    result = replay("--json", *(word for names in given for word in ("--players", names)))
    assert [player["name"] for player in json.loads(result.stdout)["state"]["players"]] == ["Ann", "Bo"]
    assert result.stderr == "2 players: Ann, Bo\n"


def test_a_name_with_a_space_is_one_player_and_that_is_said(replay):
    assert replay("--players", "Ann Bo").stdout.startswith("1 player: Ann Bo\n")


def test_a_list_with_no_names_is_refused(replay):
    assert "at least one name" in replay("--players", " ; ").stderr
