"""What is said aloud. Speech is replaced by a queue that never finishes an utterance, like a very slow speaker."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SLOW_SPEAKER = """
window.said = [];
window.queue = [];
speechSynthesis.speak = ({ text }) => {
  said.push({ text, inTap: Boolean(window.event) && window.event.type === 'click' });
  queue.push(text);
};
speechSynthesis.cancel = () => { queue = []; };
"""


@pytest.fixture
def quiet(rig, open_tablet):
    rig.new_game(target=20)
    return open_tablet(prepare=lambda page: page.add_init_script(SLOW_SPEAKER))


@pytest.fixture
def speaking(quiet):
    quiet.tap("Turn sound on")
    return quiet


def being_said(rig, tablet):
    tablet.wait_for_version(rig.version)
    return tablet.page.evaluate("queue")


def test_only_a_screen_reader_is_told_until_sound_is_turned_on_by_a_tap(rig, quiet):
    rig.play("65111")
    expect(quiet.page.get_by_role("status")).to_have_text("Red throws 6, 5, 1, 1, 1. Ship and captain aboard.")
    quiet.tap("Turn sound on")
    quiet.tap("Turn sound off")
    rig.play("411")
    assert being_said(rig, quiet) == []
    assert quiet.page.evaluate("said") == [{"text": "Sound on.", "inTap": True}]


def test_names_throws_and_results_are_called(rig, speaking):
    for moves, words in [
        ("65466", "Red throws 6, 5, 4, 6, 6. Ship, captain and crew aboard. Cargo 12."),
        ("stand", "Red scores 12. Blue to throw."),
        ("11111 11111 12312", "Blue throws 1, 2, 3, 1, 2. Blue scores nothing. Red to throw."),
        ("65411 44", "Red throws 4, 4. Cargo 8. Stand to win!"),
        ("stand", "Red scores 8. That makes 20. Red wins!"),
    ]:
        rig.play(moves)
        assert being_said(rig, speaking) == [words]


def test_the_pirate_is_remembered_but_sound_needs_a_new_tap_after_a_reload(rig, speaking):
    speaking.tap("Menu")
    speaking.choose("Caller", "Pirate")
    speaking.page.reload()
    speaking.expect_turn("Red")
    speaking.tap("Turn sound on")
    rig.play("65433 stand")
    assert being_said(rig, speaking) == ["Red hauls in 6, arr! Roll them bones, Blue."]


def test_a_correction_is_called_with_its_new_value_and_an_undo_is_not_called_as_news(rig, speaking):
    rig.play("65431 stand")
    speaking(".last-turn .die[data-face='1']").click()
    speaking.tap("6")
    speaking.move(lambda: speaking.tap("Save"))
    assert being_said(rig, speaking) == ["Correction. Red throws 6, 5, 4, 3, 6. Red scores 9. Blue to throw."]
    rig.play("65466")
    rig.table.undo()
    assert being_said(rig, speaking) == ["Taken back. Blue to throw."]


def test_what_happened_while_the_tablet_was_away_is_never_recited(rig, speaking):
    speaking.context.set_offline(True)
    expect(speaking(".notice.lost")).to_be_visible()
    rig.play("65433 stand 65411 stand")
    speaking.context.set_offline(False)
    assert being_said(rig, speaking) == ["Sound on."]
    rig.play("11111")
    assert being_said(rig, speaking) == ["Red throws 1, 1, 1, 1, 1."]


def test_a_question_is_asked_aloud_once(rig, speaking):
    rig.tray.asks(6, 5, 4, 2, 2, text="Is that die a 6?")
    expect(speaking(".dialog")).to_be_visible()
    rig.tray.show(faults=("The picture is too dark.",))
    expect(speaking(".notice")).to_be_visible()
    assert [each["text"] for each in speaking.page.evaluate("said")] == ["Sound on.", "Is that die a 6?"]
