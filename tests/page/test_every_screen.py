"""What must hold on every screen and dialog of the tour."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.page.browser import LANDSCAPE, LAPTOP, PHONE, PORTRAIT
from tests.page.layout import CLIPPED_TEXT
from tests.page.tour import EIGHT, LONG_NAMES, TWO, tour

pytestmark = pytest.mark.browser

# An old iPad on its side, less Safari's own bars.
LANDSCAPE_IN_SAFARI = (1024, 672)

AXE_FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ['violations'] });
  return violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`);
}"""

LAYOUT_FAULTS = """async (oneScreenful) => {
  await new Promise(requestAnimationFrame);
  const faults = [];
  const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const box = (node) => node.getBoundingClientRect();
  const name = (node) => node.getAttribute('aria-label') || node.textContent || node.className;
  const page = document.documentElement;
  if (page.scrollWidth > innerWidth) faults.push('scrolls sideways');
  for (const target of all('button, a, input, [role=button]')) {
    const { width, height } = box(target);
    if (Math.min(width, height) < 43.9) faults.push(`${name(target)} is ${width} by ${height}`);
  }
  const spills = (inner, outer) => box(inner).bottom > box(outer).bottom + 1 || box(inner).right > box(outer).right + 1;
  const within = (inner, outer) => all(`${outer} :is(${inner})`).filter((node) => spills(node, node.closest(outer)))
    .forEach((node) => faults.push(`${name(node)} spills out of ${outer}`));
  within('h1 bdi, .order, .reason, .callout', '.sky');
  within('.berth, .gauge, .throw, .button', '.stage');
  within('.standing, .outcome, .coach li', '.card');
  if (oneScreenful) {
    if (page.scrollHeight > innerHeight) faults.push('scrolls');
    within('.stage, .card, .panel', '.board');
  }
  return faults;
}"""


def test_axe_finds_no_serious_fault_by_day_or_by_night(rig, open_tablet):
    tablet = open_tablet(prepare=lambda page: page.add_init_script(AXE_SCRIPT))
    faults = []
    for scene in tour(rig, tablet, TWO):
        for colours in ("light", "dark"):
            tablet.set_colours(colours)
            faults += [f"{scene}, {colours}: {fault}" for fault in tablet.page.evaluate(AXE_FAULTS)]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("names", [LONG_NAMES[:2], LONG_NAMES[:8], LONG_NAMES], ids=len)
def test_everything_fits_and_can_be_tapped_and_a_tablet_never_scrolls_in_play(rig, tablet, names):
    faults = []
    for scene in tour(rig, tablet, names):
        for size in (PHONE, PORTRAIT, LAPTOP, LANDSCAPE_IN_SAFARI, LANDSCAPE):
            tablet.resize(size)
            found = tablet.page.evaluate(LAYOUT_FAULTS, scene.startswith("play-") and size != PHONE)
            found += tablet.page.evaluate(CLIPPED_TEXT)
            faults += [f"{scene}, {size}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_the_crew_jump_aboard_unless_less_motion_is_asked_for(rig, open_tablet, motion, moves):
    rig.new_game()
    rig.play("65433")
    tablet = open_tablet(reduced_motion=motion)
    expect(tablet(".boarding.crew")).to_be_visible()
    animated = "(nodes) => nodes.some((node) => getComputedStyle(node).animationName !== 'none')"
    assert tablet("#app *").evaluate_all(animated) == moves


def test_night_colours_can_be_chosen_on_a_device_with_no_dark_mode(tablet):
    tablet.tap("Menu")
    tablet.choose("Colours", "Night")
    tablet.page.reload()
    expect(tablet("html")).to_have_class("dark")


def test_the_first_load_is_under_200_kb(rig, open_tablet):
    rig.new_game(*EIGHT)
    finished = []
    tablet = open_tablet(prepare=lambda page: page.on("requestfinished", lambda request: finished.append(request)))
    tablet.expect_turn(EIGHT[0])
    state = tablet.page.evaluate("fetch('/api/state').then((answer) => answer.text())")
    sizes = [request.sizes() for request in finished]
    assert any(request.url.endswith("scene.svg") for request in finished)
    assert len(state) + sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) < 200_000
