"""Follows a game from what the tray shows. Pure: events in, the next state and an action out."""

from device.referee.machine import Referee, Stage, step

__all__ = ["Referee", "Stage", "step"]
