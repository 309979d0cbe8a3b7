"""A recording's note, as `replay` reads it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from device.cli import cargotray
from device.commands._playback import read_note
from device.rules.moves import Stand, Throw

[RELEASED] = Path(__file__).parents[2].rglob("recording-note-1.json")


def changed(**context):
    note = json.loads(RELEASED.read_text())
    return json.dumps({**note, "context": {**note["context"], **context}})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_released_note_opens_however_an_editor_saved_it(tmp_path, encoding):
    (tmp_path / "note.json").write_text(RELEASED.read_text(), encoding=encoding)
    note = read_note(tmp_path / "note.json")
    assert (note.players, note.moves) == (["Red", "Blue"], (Throw((4, 2, 6, 5, 1)), Stand()))
    assert note.outline[0] == (114, 80)


@pytest.mark.parametrize(
    ("text", "options", "error"),
    [
        (None, [], "Say who plays with --players"),
        ("{", [], "damaged"),
        ("[]", [], "not a recording's note"),
        ('{"format": 1}', [], "has no 'context'"),
        ('{"format": 9}', [], "format is 9"),
        (changed(players="Red"), [], "list of names"),
        (changed(outline=[[1, 2]]), [], "three or more corners"),
        (changed(moves=[{"move": "throw"}]), [], 'needs "faces"'),
        (changed(), ["--rules", "{}"], "--rules needs --players"),
    ],
    ids=range(9),
)
def test_a_missing_or_bad_note_is_a_clear_error(tmp_path, text, options, error):
    if text:
        (tmp_path / "throw-00001.json").write_text(text)
    result = CliRunner().invoke(cargotray, ["replay", str(tmp_path / "throw-00001.mkv"), *options])
    assert result.exit_code
    assert error in result.output
