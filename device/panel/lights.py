"""What each light shows, as a pure function of the game and the tray."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import TypeAlias

from device.rules.game import Game, Phase
from device.status import TrayStatus
from device.table.snapshot import Snapshot

ROLE_LIGHTS = ("ship", "captain", "crew", "mate")
THROW_LIGHTS = ("throw_1", "throw_2", "throw_3")
LIGHT_NAMES = (*ROLE_LIGHTS, *THROW_LIGHTS, "stand", "attention")
"""In the panel's order."""


class Light(StrEnum):
    ON = "on"
    OFF = "off"
    BLINK = "blink"


Lights: TypeAlias = Mapping[str, Light]
"""Every light by name, in the panel's order."""


def only(names: Iterable[str], light: Light = Light.ON) -> dict[str, Light]:
    """These lights, with all the others off."""
    return dict.fromkeys(LIGHT_NAMES, Light.OFF) | dict.fromkeys(names, light)


def lights_for(snapshot: Snapshot, status: TrayStatus) -> Lights:
    """Some light is always lit, so a dark panel means a tray that is off."""
    lights = _game_lights(snapshot.game, snapshot.paused)
    if status.question:
        lights["stand"] = lights["attention"] = Light.BLINK
    elif status.hint:
        lights["attention"] = Light.BLINK
    elif status.faults:
        lights["attention"] = Light.ON
    return lights


def lights_for_count(players: int) -> Lights:
    """One for each player of the game on offer. They all blink for more players than there are lights."""
    return only(LIGHT_NAMES[:players], Light.ON if players <= len(LIGHT_NAMES) else Light.BLINK)


def _game_lights(game: Game | None, paused: bool) -> dict[str, Light]:
    if game is None:
        return only(["ship"], Light.BLINK)
    turn = game.turn
    if turn is None:
        return only(ROLE_LIGHTS[:3], Light.BLINK)
    if paused:
        return only(THROW_LIGHTS, Light.BLINK)
    if game.phase is Phase.CHOOSING:
        return only(["stand"])
    if game.phase is not Phase.PLAYING:
        return only(["throw_1"], Light.BLINK)
    stand = ["stand"] if turn.can_stand else []
    return only([*ROLE_LIGHTS[: len(turn.crew)], *THROW_LIGHTS[: turn.rolls_left], *stand])
