"""A tray that exists only as film: dice tumble and settle, hands reach in, and the light changes."""

from device.virtual.camera import VirtualCamera
from device.virtual.die import Die
from device.virtual.floor import NoRoomError
from device.virtual.look import Look, Shape
from device.virtual.variety import random_look
from device.virtual.virtual_tray import VirtualTray

__all__ = ["Die", "Look", "NoRoomError", "Shape", "VirtualCamera", "VirtualTray", "random_look"]
