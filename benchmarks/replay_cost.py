"""What following costs, on films: `python -m benchmarks.replay_cost FILM.mp4...`, each with its truth in FILM.json."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks._films import outline_of, start_of, truth_of
from benchmarks.blob_baseline import read_blobs
from device.cameras.video import VideoFile
from device.commands._playback import play_film
from vision.frame import Frame

MOST_OF_DECODING, MOST_OF_BLOBS = 3.0, 0.5
_BLOBS_EVERY = 40  # frames


def _timed(frames: Iterable[Frame], costs: list[float], blobs: list[float]) -> Iterator[Frame]:
    for number, frame in enumerate(frames):
        began = time.thread_time()
        yield frame
        costs.append((ended := time.thread_time()) - began)
        if number % _BLOBS_EVERY == 0:
            read_blobs(frame.picture)
            blobs.append(time.thread_time() - ended)


@click.command()
@click.argument("films", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(films: tuple[Path, ...]) -> None:
    cv2.setNumThreads(1)
    costs, blobs, decoding = list[float](), list[float](), 0.0
    for film in films:
        truth, began = truth_of(film), time.process_time()
        for _ in VideoFile(film).frames():
            pass
        decoding += time.process_time() - began
        start = start_of(truth, outline_of(truth))
        play_film(_timed(VideoFile(film).frames(), costs, blobs), start, truth["stand_at"])
    ratio, (median, dear), blob = 1 + sum(costs) / decoding, np.percentile(costs, [50, 99]), np.median(blobs)
    print(f"{len(costs)} frames: {ratio:.2f} times the CPU time of decoding alone (target: {MOST_OF_DECODING})")
    print(f"a frame takes {1000 * median:.1f} ms at the median, and the dearest 1% take {1000 * dear:.1f} ms or more")
    print(f"that is {dear / blob:.2f} of the blob detector's {1000 * blob:.1f} ms (target: {MOST_OF_BLOBS})")
    sys.exit(ratio > MOST_OF_DECODING or bool(dear > MOST_OF_BLOBS * blob))


if __name__ == "__main__":
    main()
