"""The messages from which Home Assistant makes its sensors."""

import re
from typing import Any

_SENSORS = {
    "phase": ("Phase", "value_json.phase"),
    "player": ("Player", "value_json.turn.player if value_json.turn else None"),
    "round": ("Round", "value_json.round"),
    "to_beat": ("Score to beat", "value_json.to_beat.score if value_json.to_beat else None"),
    "winners": ("Winners", "value_json.winners | join(', ') or None"),
}


def discovery_messages(topic: str) -> dict[str, dict[str, Any]]:
    """By topic. Two trays with different topics are two devices."""
    tray = re.sub(r"[^A-Za-z0-9-]", lambda other: f"_{ord(other[0]):x}", topic)
    return {
        f"homeassistant/sensor/{tray}/{key}/config": {
            "name": name,
            "unique_id": f"{tray}_{key}",
            "state_topic": f"{topic}/state",
            "value_template": "{{ " + value + " }}",
            "availability_topic": f"{topic}/online",
            "device": {"identifiers": [tray], "name": "Cargo Tray"},
        }
        for key, (name, value) in _SENSORS.items()
    }
