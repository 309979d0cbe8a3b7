"""docs/limits.md gives the numbers that the code enforces."""

import re
from pathlib import Path

from device.cameras import browser
from device.care import report
from device.recorder import files
from device.rules.game import MOST_PLAYERS
from device.rules.names import LONGEST_NAME
from device.scoreboard.bodies import MOST_CORNERS
from device.scoreboard.games import NAMES_OFFERED
from device.settings import document
from device.table.committer import PICTURES_KEPT
from vision import pictures
from web import feed, limits

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
ENFORCED = {
    "Players at the table": [MOST_PLAYERS],
    "A frame from": [limits.FRAME_BYTES // 1000, browser.SHORTEST_SIDE, browser.LONGEST_SIDE, browser.MOST_FRAME_RATE],
    "A name": [LONGEST_NAME],
    "Corners of": [MOST_CORNERS],
    "A picture given": [pictures.MOST_MEGAPIXELS, pictures.MOST_SIDE, pictures.MOST_MEGABYTES],
    "A backup sent": [limits.UPLOAD_BYTES / 1e6],
    "The log": [2 * report.LOG_BYTES / 1e6],
    "The settings file": [document.MAX_FILE_BYTES / 1000],
    "A request's body": [limits.BODY_BYTES / 1024, limits.NESTING],
    "A request's headers": [limits.HEADER_BYTES / 1024],
    "Open event streams": [limits.STREAMS, limits.STREAMS_PER_DEVICE],
    "Pictures being": [limits.PICTURES, limits.PICTURES_PER_DEVICE],
    "Exports": [limits.EXPORTS, limits.EXPORTS_PER_DEVICE],
    "Requests being": [limits.THREADS],
    "Requests from one": [limits.REQUESTS_AT_ONCE, limits.REQUESTS_PER_SECOND],
    "Pictures of throws": [PICTURES_KEPT],
    "Recordings": [files.MOST_RECORDINGS, files.MOST_BYTES / 1e6],
    "Names offered": [NAMES_OFFERED],
    "sends nothing": [limits.STALLED_SECONDS],
    "is an event stream": [feed.STREAM_SECONDS / 60],
}


def test_the_manual_states_the_limits_that_are_enforced():
    text = PAGE.read_text(encoding="utf-8").replace(",", "")

    def stated(row):
        (cell,) = re.findall(rf"^\| {row}[^|]*\|(.*)\|$", text, re.MULTILINE)
        return [int(number) for number in re.findall(r"\d+", cell)]

    assert {row: stated(row) for row in ENFORCED} == ENFORCED
