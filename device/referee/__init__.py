"""Follows a game from what the tray shows. Pure: events in, the next state and an action out."""

from device.referee.machine import step
from device.referee.referee import Referee, Stage

__all__ = ["Referee", "Stage", "step"]
