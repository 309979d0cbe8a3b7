"""A tray that exists only as film: dice tumble and settle, hands reach in, and the light changes."""

from device.cameras.virtual.camera import VirtualCamera
from device.cameras.virtual.die import Die
from device.cameras.virtual.floor import NoRoomError
from device.cameras.virtual.look import Look, Shape
from device.cameras.virtual.variety import random_look
from device.cameras.virtual.virtual_tray import VirtualTray

__all__ = ["Die", "Look", "NoRoomError", "Shape", "VirtualCamera", "VirtualTray", "random_look"]
