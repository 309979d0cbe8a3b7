"""A browser as the camera: the token that lets a device film, and the frames that it sends."""

import secrets
import threading

from device.cameras.browser import BrowserCamera, Header
from device.care.care import Care
from device.host.files import write_whole
from device.live.live_tray import LiveTray
from device.rules.errors import IllegalMove
from device.storage.failures import StorageError
from web.api import Json

TOKEN_FILE = "camera-token"


class Filming:
    """The token is stored, so that a phone goes on filming when the tray has restarted."""

    def __init__(self, tray: LiveTray, browser: BrowserCamera | None, care: Care) -> None:
        self._path, self._tray, self._browser, self._care = care.data_dir / TOKEN_FILE, tray, browser, care
        self._lock = threading.Lock()
        try:
            self._token = self._path.read_text(errors="replace").strip()
        except OSError:
            self._token = ""

    def token(self) -> str:
        with self._lock:
            if not self._token:
                self.new_token()
            return self._token

    def new_token(self) -> None:
        """Shuts out every device that had the old one."""
        try:
            write_whole(self._path, [(token := secrets.token_urlsafe(12)).encode()], secret=True)
        except OSError as error:
            raise StorageError(f"The camera's code could not be saved: {error.strerror}.") from error
        self._token = token

    def admits(self, token: str) -> bool:
        return bool(self._token) and secrets.compare_digest(token.encode(), self._token.encode())

    def start(self, *, is_host: bool) -> None:
        """Makes the browser the camera, if the host asks or none has been chosen."""
        if self._browser is None:
            if not (is_host or self._care.is_camera_unchosen):
                raise IllegalMove("The tray is using another camera. The host can change that on the Tray screen.")
            self._care.choose_camera("browser")

    def stop(self, sender: str) -> None:
        if self._browser:
            self._browser.stop(sender)

    def receive(self, jpeg: bytes, sender: str, t: float, after: float, scale: float) -> Json:
        if self._browser is None:
            raise IllegalMove("The tray is using another camera.")
        self._browser.receive(Header(sender, t, after, scale), jpeg)
        return self._tray.aim()
