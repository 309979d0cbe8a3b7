"""What a file and a stream share: PyAV's frames as the tray's."""

import logging
from collections.abc import Iterator
from typing import Any

import av
from av.video.reformatter import VideoReformatter

from vision.frame import Image

logging.getLogger("libav").setLevel(logging.CRITICAL + 1)  # older PyAV passes on FFmpeg's log, addresses and all


class Decoder:
    def __init__(self, stream: Any) -> None:
        self._codec, self._reformatter = stream.codec_context, VideoReformatter()
        self._codec.thread_count = 1
        self.may_repeat: bool = not self._codec.codec.intra_only
        if not self.may_repeat:  # a broken picture can be dropped, since no other depends on it
            self._codec.options = {"err_detect": "explode"}

    def frames(self, packet: Any) -> Iterator[Any]:
        """None, if the packet is broken."""
        try:
            yield from packet.decode()
        except av.FFmpegError:
            return

    def picture(self, frame: Any) -> Image:
        picture: Image = self._reformatter.reformat(frame, format="bgr24").to_ndarray()
        return picture
