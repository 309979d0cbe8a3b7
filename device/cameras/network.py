"""A camera at an MJPEG or RTSP address, such as a phone's camera app."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import av

from device.cameras import CameraError, without_secrets
from device.cameras.decoding import ClockOffset, Decoder, open_container
from device.cameras.usb import SHORTEST_INTERVAL
from vision.frame import Frame

OPEN_SECONDS = 8
STALL_SECONDS = 4
"""Together well under the 30 s that systemd's watchdog allows."""
_OPTIONS = {"rtsp_flags": "prefer_tcp", "analyzeduration": "300000", "fpsprobesize": "0"}

_NO_VIDEO = (
    "sends no video. Check that its app is running on the same network, "
    "and that this is the address of the stream itself, not of a page that shows it."
)
_REFUSED = "refuses the login. Check the user name and the password in its address."


class NetworkCamera:
    """FFmpeg's errors hold the whole address, so none is passed on."""

    def __init__(self, address: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._name, self._clock = f"The camera at {without_secrets(address)}", clock
        try:
            self._container = open_container(address, options=_OPTIONS, timeout=(OPEN_SECONDS, STALL_SECONDS))
        except (av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError):
            raise CameraError(f"{self._name} {_REFUSED}") from None
        except (av.FFmpegError, ValueError):
            raise CameraError(f"{self._name} {_NO_VIDEO}") from None
        streams = [each for each in self._container.streams.video if each.codec_context]
        if not streams:
            self.close()
            raise CameraError(f"{self._name} {_NO_VIDEO}")
        self._stream = streams[0]
        if self._stream.frames > 1 or (self._container.duration or 0) > av.time_base // 2:
            self.close()
            # It would race by, and then be played and scored again.
            raise CameraError(f"{self._name} is a recording, not a live stream. Download it, and give the file's name.")
        self._is_timed = address.startswith("rtsp")
        self._offset = ClockOffset(STALL_SECONDS)

    def frames(self) -> Iterator[Frame]:
        decoder, last, heard = Decoder(self._stream), -math.inf, self._clock()
        with suppress(av.FFmpegError):
            for packet in self._container.demux():
                now = self._clock()
                for frame in decoder.frames(packet) if packet.stream_index == self._stream.index else ():
                    heard, t = now, self._time_of(frame.time, now)
                    if t - last >= SHORTEST_INTERVAL:
                        last = t
                        yield Frame(t, decoder.picture(frame), may_repeat=decoder.may_repeat)
                patience = OPEN_SECONDS + STALL_SECONDS if last == -math.inf else STALL_SECONDS
                if now - heard > patience:
                    break  # only sound, or broken pictures
        raise CameraError(f"{self._name} stopped sending pictures. Check its app, and keep the phone's screen on.")

    def close(self) -> None:
        self._container.close()

    def _time_of(self, stamp: float | None, now: float) -> float:
        """RTSP's times keep apart the frames that arrive in a burst. MJPEG carries none."""
        return self._offset.ours(stamp, now) if stamp is not None and self._is_timed else now
