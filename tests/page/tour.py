"""A walk through every screen and dialog, for the checks and screenshots that must see them all."""

import random
import re

from playwright.sync_api import expect

from device.referee.hints import LOOKED_BACK
from device.rules.game import Phase
from device.rules.moves import ChooseStarter, Stand, Throw
from device.status import TrayState
from device.storage.record import Source

TWO = ("Red", "Blue")
EIGHT = (
    "Wolfeschlegelsteinhausen",
    "Great-Aunt Wilhelmina M.",
    "Bo",
    "Captain Barnacle 🦜",
    "美咲",
    "Александра",
    "Maximilian the Unlucky",
    "Zoë",
)
TWENTY = (*EIGHT, "Ann", "Ben", "Cy", "Dilys", "Ed", "Florence", "Gus", "Hal", "Ivy", "Jo", "Kit", "Leonardo")
LONG_NAMES = (
    *EIGHT[:2],
    *(
        f"{first} Featherstonehaugh-Browne"[:24]
        for first in ("Amy", "Bob", "Cyd", "Dee", "Edwina", "Flo", "Gus", "Hal")
    ),
    *(f"Maximilian Montgomery {number}" for number in range(10, 20)),
)
STAND_FROM = 7
LEANING = "A die is leaning. Lay it flat or throw it again, or tell me what it is."


def play_at_random(rig, until, seed=4):
    dice = random.Random(seed)
    while not until(game := rig.game):
        if game.phase is Phase.CHOOSING:
            move = ChooseStarter(game.turn.player)
        elif game.turn.can_stand and sum(game.turn.cargo) >= STAND_FROM:
            move = Stand()
        else:
            move = Throw(tuple(dice.randint(1, 6) for _ in range(game.turn.to_throw)))
        rig.table.play([move], Source.CAMERA)


def tour(rig, tablet, names):
    """Yields the name of each scene while it is on show. The rig must not trust loopback."""
    for part in (_starting, _playing, _correcting, _finishing, _house_rules, _virtual, _logbook, _setting_up):
        for scene in part(rig, tablet, names):
            tablet.wait_for_version(rig.version)
            yield scene


def _starting(rig, tablet, names):
    tablet.open("Sheet")
    tablet.page.get_by_text("No game yet").wait_for()
    yield "empty-sheet"
    tablet.open("Logbook")
    tablet(".games").wait_for()
    yield "empty-logbook"
    tablet.open("Game")
    tablet.seat(*names)
    yield "new-game"
    tablet.tap(re.compile("^House rules"))
    yield "house-rules"
    tablet.start_game()
    yield "play-first-throw"
    rig.play("61234")
    tablet.wait_for_version(rig.version)
    tablet.menu("Someone else threw")
    yield "hand-turn"
    tablet.tap("Close")
    tablet.move(lambda: tablet.tap("Undo"))


def _playing(rig, tablet, names):
    play_at_random(rig, lambda game: game.round == 9 and game.turn.player == names[0])
    rig.play("65432 54 stand")
    rig.tray.sees(6, 2, 5, 1, 3)
    yield "play-needs-crew"
    rig.tray.show(state=TrayState.HAND, hint="That was too many dice. Keep your 6 and 5 and throw three.")
    tablet(".callout").wait_for()
    yield "play-hint"
    rig.tray.show(state=TrayState.READY, hint=None)
    rig.tray.sees(5, 4, 3)
    yield "play-cargo"
    tablet.context.set_offline(True)
    tablet.tap("Stand")
    tablet(".toast").wait_for()
    yield "play-out-of-date"
    tablet.context.set_offline(False)
    expect(tablet(".notice")).to_have_count(0)
    tablet.move(lambda: tablet.tap("Undo"))
    rig.tray.sees(5, 4, 3)


def _correcting(rig, tablet, names):
    tablet.wait_for_version(rig.version)
    tablet.tap("Ship aboard: 6. Change")
    yield "correct"
    tablet.tap("1")
    tablet.tap("Save")
    tablet(".dropped").wait_for()
    yield "correct-drops"
    tablet.tap("Cancel")
    tablet.tap("Cancel")
    rig.tray.asks(6, 2, doubtful=(1,), text=LEANING)
    tablet(".badge").wait_for()
    yield "question"
    tablet.tap("That was not a throw")
    tablet.tap("Menu")
    yield "menu"
    tablet.tap("Join or leave")
    yield "join-or-leave"
    tablet.tap("Close")
    tablet.tap("Menu")
    tablet.open("Table card")
    tablet(".table-card").wait_for()
    yield "table-card"
    tablet.open("Sheet")
    tablet(".rounds").wait_for()
    yield "sheet"
    tablet.open("Game")


def _finishing(rig, tablet, names):
    rig.table.seasons.start("The Long Winter of 2026")
    play_at_random(rig, lambda game: game.phase is Phase.OVER)
    tablet(".race svg.courses").wait_for()
    tablet.button("Rematch").wait_for()
    yield "play-finish"
    rig.tray.show(hint=LOOKED_BACK)
    tablet.expect_text(".finish .callout", LOOKED_BACK)
    yield "play-finish-hint"
    rig.tray.show(hint=None)


def _house_rules(rig, tablet, names):
    rig.tray.show(state=TrayState.NO_CAMERA, faults=("No camera was found. Check its cable, or type the throws in.",))
    rig.new_game(*names, scoring="chips", starter="high_die", next_starter="admirals_choice", shifting_cargo=True)
    rig.play(" ".join("6" + ("3125421" * 3)[: len(names) - 2]))
    yield "play-high-die"
    rig.play("2" + " 65433 stand" * len(names) + " 66" + " 21" * (len(names) - 2))
    yield "play-roll-off"
    rig.play("11")
    yield "play-admiral"
    tablet.move(lambda: tablet(".player-buttons button").first.click())
    rig.table.set_coach(True)
    rig.play("65462")
    tablet(".coach .best").get_by_text("Keep 6").wait_for()
    tablet.page.keyboard.type("4")
    yield "play-by-hand"
    rig.tray.show(state=TrayState.READY, faults=())
    rig.new_game(*names, scoring="rounds", mate=True)
    rig.play("65432 stand" + " 65431 stand" * (len(names) - 1) + " 65432 stand")
    rig.play("11111 11111 11111 " * (len(names) - 2) + "65436")
    yield "play-stand-wins"
    rig.table.set_paused(True)
    yield "play-paused"


def _virtual(rig, tablet, names):
    rig.tray.camera = "virtual"
    rig.new_game(*names, target=50)
    play_at_random(rig, lambda game: game.round == 4 and game.turn.player == names[0], seed=8)
    rig.play("65432 54 stand")
    rig.tray.sees(6, 2, 5, 1, 3)
    rig.tray.sees(5, 4, 3)
    tablet("canvas[data-painted]").wait_for()
    yield "play-virtual"
    rig.table.set_coach(True)
    rig.tray.asks(6, 2, text=LEANING)
    rig.tray.show(faults=("The picture is too dark.",))
    tablet.tap("Close")
    tablet.tap("Type a throw")
    tablet(".notice").wait_for()
    yield "play-everything-at-once"
    tablet.tap("Put the keys away")
    rig.tray.show(state=TrayState.READY, question=None, faults=())


def _logbook(rig, tablet, names):
    tablet.open("Logbook")
    tablet(".games li").first.wait_for()
    tablet(".season .league").wait_for()
    yield "logbook"
    tablet(".games a").last.click()
    tablet(".rounds").wait_for()
    yield "past-game"


def _setting_up(rig, tablet, names):
    tablet.open("Tray")
    tablet(".camera canvas[data-painted]").wait_for()
    yield "tray"
    tablet.tap("Set the outline")
    tablet.page.get_by_text("Hold both buttons on the tray for").wait_for()
    yield "proof"
    rig.tray.hold_both()
    expect(tablet(".handle").first).to_be_visible()
    tablet(".camera canvas[data-painted]").wait_for()
    tablet.tap("Test the buttons")
    tablet(".buttons .panel").wait_for()
    yield "outline"
    tablet.open("Care and backups")
    tablet(".findings li").first.wait_for()
    yield "care"


def television_tour(rig, television, names):
    def show(scene):
        expect(television("main")).to_have_attribute("data-version", str(rig.version))
        return scene

    yield show("idle")
    rig.table.seasons.start("The Long Winter of 2026")
    rig.new_game(*names, scoring="points", target=6, ties="split")
    rig.play("65466 stand")
    rig.tray.sees(6, 5, 4, 6, 6)
    yield show("to-beat")
    rig.play("stand" + "".join(f" 654{cargo} stand" for cargo in ([66, 55, 55, 44] * 5)[: len(names) - 2]))
    yield show("places")
    rig.play(" 65466 stand" * min(len(names), 4) + " 65411 stand" * (len(names) - 4))
    television("table[aria-label=Tonight]").wait_for()
    yield show("shared-win")
    rig.tray.show(hint=LOOKED_BACK)
    television.expect_text("header .reason", LOOKED_BACK)
    yield show("win-changed")
    rig.tray.show(hint=None)
    rig.new_game(*names, scoring="chips", round_limit=3)
    rig.play("65433 stand " * len(names) + " 21" * (len(names) - 1))
    yield show("roll-off")
    rig.play("66")
    rig.tray.asks(6, 2, 3, 3, 1, text=LEANING)
    television("img.seen").wait_for()
    yield show("question")
