"""A second tap that comes after the first has been obeyed. The page's clock stands still between the two."""

import re

import pytest
from playwright.sync_api import expect

from device.status import TrayState
from tests.page.browser import PHONE, stop_the_clock

pytestmark = pytest.mark.browser


@pytest.fixture
def open_phone(open_tablet):
    return lambda: open_tablet(PHONE, has_touch=True, prepare=stop_the_clock)


def middle(button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def posts_of(tablet, action):
    """What the page sends because of `action`."""
    tablet.page.evaluate("""() => {
      const real = fetch;
      window.posts = [];
      window.fetch = (path, options) => (options.method === 'POST' && posts.push(path), real(path, options));
    }""")
    action()
    return tablet.page.evaluate("posts")


def double_tap(tablet, name):
    """Gives what the second tap sent."""
    place = middle(tablet.button(name))
    tablet.move(lambda: tablet.page.touchscreen.tap(*place))
    return posts_of(tablet, lambda: tablet.page.touchscreen.tap(*place))


def test_a_double_tap_on_undo_takes_back_one_move_and_a_later_tap_another(rig, open_phone):
    rig.new_game()
    rig.play("65433 stand")
    phone = open_phone()
    assert double_tap(phone, "Undo") == []
    phone.expect_turn("Red", "Stand on 6, or throw again")
    phone.page.clock.run_for(400)
    phone.button("Undo").tap()
    phone.expect_turn("Red", "Throw all five dice")


def test_a_double_click_on_undo_takes_back_one_move(rig, open_tablet):
    rig.new_game()
    rig.play("65433 stand")
    laptop = open_tablet(prepare=stop_the_clock)
    laptop.move(lambda: laptop.tap("Undo"))
    mouse = laptop.page.mouse
    assert posts_of(laptop, lambda: (mouse.down(click_count=2), mouse.up(click_count=2))) == []


def test_a_double_tap_on_carry_on_does_not_stand(rig, open_phone):
    rig.new_game()
    rig.play("65411")
    phone = open_phone()
    phone.menu("Pause")
    assert double_tap(phone, "Carry on") == []
    phone.expect_turn("Red", "Stand on 2, or throw again")


def test_a_double_tap_on_leave_sends_one_player_home(rig, open_phone):
    rig.new_game("Red", "Blue", "Green", "Gold")
    phone = open_phone()
    phone.menu("Join or leave")
    phone.tap("Leave: Blue")
    assert double_tap(phone, "Leave the game") == []
    phone.expect_text(".seats bdi", ["Red", "Green", "Gold"])


def test_a_double_tap_on_remove_takes_one_name_off_the_list(open_phone):
    phone = open_phone()
    phone.seat("Red", "Blue", "Green")
    place = middle(phone.button("Remove Red"))
    phone.page.touchscreen.tap(*place)
    phone.page.touchscreen.tap(*place)
    expect(phone(".roster input")).to_have_count(2)


def test_the_dice_keys_and_the_steppers_count_every_tap(rig, open_phone):
    rig.tray.show(state=TrayState.NO_CAMERA)
    phone = open_phone()
    phone.tap(re.compile("^House rules"))
    for _ in range(3):
        phone.button("Target: one more").tap()
    phone.start_game()
    phone.expect_text(".standings header p", "First to 103 points")
    for key in ["1", "1", "Erase the last die", "Erase the last die", *"66666"]:
        phone.button(key).tap()
    expect(phone.button("Throw 1: 6 6 6 6 6. Change")).to_be_visible()
