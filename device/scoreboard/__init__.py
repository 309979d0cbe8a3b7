"""Shows the table, the logbook and the tray to the web layer, and carries its commands back. See docs/api.md."""

from device.scoreboard.serving import Server, serve
from device.scoreboard.state import game_state
from device.scoreboard.tray_interface import Tray
from web.server import ListenError

__all__ = ["ListenError", "Server", "Tray", "game_state", "serve"]
