"""What the flight recorder costs, and what drawing the virtual tray costs: `python -m benchmarks.recorder`."""

import sys
import time
from collections.abc import Iterator
from statistics import mean

import cv2

from benchmarks.scripted.tray import ScriptedTray
from device.recorder.frame_buffer import MEMORY_BYTES, RAW_FRAMES, THROWS, FrameBuffer
from vision.frame import Frame

PLAYED = 15


def _timed(frames: Iterator[Frame], frame_buffer: FrameBuffer) -> Iterator[tuple[float, float, int]]:
    """For each frame: CPU seconds to draw it and to record it, and the bytes that the recorder then holds."""
    began = time.process_time()
    for frame in frames:
        drawn = time.process_time()
        frame_buffer.see(frame)
        yield drawn - began, time.process_time() - drawn, frame_buffer.size + RAW_FRAMES * frame.picture.nbytes
        began = time.process_time()


def main() -> int:
    cv2.setNumThreads(1)
    tray, frame_buffer = ScriptedTray(), FrameBuffer()
    moving: list[tuple[float, float, int]] = []
    still: list[tuple[float, float, int]] = []
    for step in range(PLAYED):
        tray.pick_up()
        tray.throw(count=5)
        moving += _timed(tray.frames(), frame_buffer)
        tray.wait(0.3)
        still += _timed(tray.frames(), frame_buffer)
        frame_buffer.mark(step, tray.now, {})
        tray.wait(10)
        still += _timed(tray.frames(), frame_buffer)
        tray.forget(tray.now)
    most, held = max(held for _, _, held in moving + still), sum(bool(frame_buffer.cut(step)) for step in range(PLAYED))
    for name, column in (("virtual tray", 0), ("recorder", 1)):
        busy, idle = (mean(row[column] for row in rows) * 1000 for rows in (moving, still))
        print(f"{name}: {busy:.1f} ms of CPU a moving frame, {idle:.2f} ms a still one")
    print(f"recorder: {most / 1e6:.1f} MB at most, holding the last {held} of {PLAYED} throws")
    return 0 if most <= MEMORY_BYTES and held == THROWS else 1


if __name__ == "__main__":
    sys.exit(main())
