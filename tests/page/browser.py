"""Chromium as a tablet on the tray's Wi-Fi: plain http, under a name that is not localhost.

    with Tablet(server.port) as tablet:
        tablet.start_game("Red", "Blue", preset="Quick")
        tablet.type_throw(6, 5, 4, 3, 3)

The server must accept `HOST` as one of its names.
"""

from playwright.sync_api import expect

from benchmarks._chromium import HOST, chromium

LANDSCAPE, PORTRAIT, LAPTOP, PHONE = (1024, 768), (768, 1024), (1280, 800), (390, 844)
TELEVISIONS = (1280, 720), (1920, 1080)
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


def stop_the_clock(page):
    """For `prepare`: the page's timers then run only when the test says so."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


class Tablet:
    """An open page, and what a player does with it.

    Leaving the `with` fails if there was a script or policy error, or a request to anywhere but the tray.
    """

    def __init__(self, port, size=LANDSCAPE, *, path="", prepare=None, **context):
        """`prepare(page)` runs before the page is loaded. Other options are those of a Playwright context."""
        options = {"reduced_motion": "reduce", "locale": "en-GB"} | context
        self.context = chromium().new_context(viewport={"width": size[0], "height": size[1]}, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.address = f"http://{HOST}:{port}/"
        self.errors = []
        self._has_touch = context.get("has_touch", False)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("console", self._note)
        self.page.on("request", self._check_address)
        if prepare:
            prepare(self.page)
        self.page.goto(self.address + path)
        self.page.locator("main[data-screen]").wait_for()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.context.close()
        assert not self.errors, self.errors

    def _note(self, message):
        # Chromium also logs every refused request, and refusals are part of playing.
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.errors.append(message.text)

    def _check_address(self, request):
        if not request.url.startswith(self.address):
            self.errors.append(f"The page asked for {request.url}")

    def __call__(self, selector):
        return self.page.locator(selector)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=isinstance(name, str))

    def tap(self, name):
        button = self.button(name)
        button.tap() if self._has_touch else button.click()

    def open(self, link):
        self.page.get_by_role("link", name=link, exact=True).first.click()

    def choose(self, group, option):
        self.page.get_by_role("radiogroup", name=group, exact=True).get_by_label(option, exact=True).check()

    def switch(self, name):
        self.page.get_by_role("switch", name=name).click()

    def menu(self, item):
        self.tap("Menu")
        self.tap(item)

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def set_colours(self, scheme):
        self.page.emulate_media(color_scheme=scheme)
        self("html.dark" if scheme == "dark" else "html:not(.dark)").wait_for()

    def wait_for_version(self, version):
        expect(self(".frame")).to_have_attribute("data-version", str(version))

    def move(self, action):
        """Does `action`, and waits until the page shows the game moved on."""
        before = self(".frame").get_attribute("data-version")
        action()
        expect(self(".frame")).not_to_have_attribute("data-version", before)

    def seat(self, *names):
        """On the new-game screen, makes these the players."""
        seats = self(".roster input")
        expect(seats.first).to_be_visible()
        while seats.count() > len(names):
            self(".roster li").last.get_by_role("button", name="Remove").click()
        for index, name in enumerate(names):
            if index == seats.count():
                self.tap("Add a player")
            seats.nth(index).fill(name)

    def start_game(self, *names, preset=None):
        """From the new-game screen. With no names, the players it offers."""
        if names:
            self.seat(*names)
        if preset:
            self(".preset").filter(has_text=preset).click()
        self.tap("Start the game")
        self("[data-screen=playing]").wait_for()

    def type_throw(self, *faces):
        def type_and_confirm():
            self.page.keyboard.type("".join(map(str, faces)))
            if self.button("New cargo").is_visible():
                self.page.keyboard.press("Enter")

        self.move(type_and_confirm)

    def stand(self):
        self.move(lambda: self.tap("Stand"))

    def expect_turn(self, player, order=None):
        expect(self(".orders h1")).to_have_text(player)
        if order:
            expect(self(".order")).to_have_text(order)

    def expect_text(self, selector, text):
        expect(self(selector)).to_have_text(text)

    def expect_totals(self, *totals):
        """In seat order while playing, and best first once the game is over."""
        expect(self(".standing .total")).to_have_text([str(total) for total in totals])

    def expect_winner(self, name):
        expect(self("[data-screen=finish] h1")).to_have_text(f"{name} wins!")
