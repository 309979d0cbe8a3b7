import os
import struct
import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from device.cameras import CameraError
from device.cameras.choose import choose_camera
from device.cameras.video import RealTimePlayback, VideoFile
from device.settings.values import Settings

WEBCAM_CLIP = Path(__file__).parents[4] / "shared/clips/blue-on-white-webcam.mp4"


def write_video(path, count=30):
    codec = "mp4v" if path.suffix == ".mp4" else "MJPG"
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), 10, (64, 48))
    noise = np.random.default_rng(1)
    for _ in range(count):
        writer.write(noise.integers(0, 255, (48, 64, 3), np.uint8))
    writer.release()
    return path


def times(path):
    return [frame.t for frame in VideoFile(path).frames()]


@pytest.mark.parametrize("name", ["film.mp4", "film.avi", "film.mkv"])
def test_frames_are_timed_from_zero(tmp_path, name):
    path = write_video(tmp_path / name)
    assert times(path) == pytest.approx([n / 10 for n in range(30)])
    assert VideoFile(path).frame_count == 30


def test_a_frame_rate_that_varies_gives_the_files_own_times(tmp_path):
    path = write_video(tmp_path / "film.mkv", count=3)
    data = path.read_bytes()
    # Each Matroska block starts with its track, 0x81, and a 16-bit time in ms from the start of its cluster.
    second_frame = b"\x81" + struct.pack(">h", 100) + b"\x80\xff\xd8"
    assert data.count(second_frame) == 1
    path.write_bytes(data.replace(second_frame, b"\x81" + struct.pack(">h", 170) + b"\x80\xff\xd8"))
    assert times(path) == pytest.approx([0, 0.17, 0.2])


@pytest.mark.shared_data
@pytest.mark.skipif(not WEBCAM_CLIP.exists(), reason="needs the shared clips")
def test_a_real_webcam_that_slows_down_keeps_its_times():
    stamps = times(WEBCAM_CLIP)
    assert (len(stamps), stamps[100], stamps[-1]) == pytest.approx((198, 3.728, 11.728), abs=0.001)


@pytest.mark.parametrize("name", ["film.mp4", "film.avi", "film.mkv"])
@pytest.mark.parametrize("kept", [0.002, 0.3, 0.7])
def test_a_cut_off_video_is_an_error_and_ffmpeg_stays_quiet(tmp_path, capfd, name, kept):
    path = write_video(tmp_path / name)
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * kept)])
    capfd.readouterr()
    with pytest.raises(CameraError, match=f"{name}.*cut off"):
        times(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("film.ts", "libx264", {}),
        ("film.ts", "mpeg2video", {}),
        ("film.gif", "gif", {}),
        ("film.mpg", "mpeg2video", {}),
        ("film.flv", "flv", {}),
        ("film.h264", "libx264", {}),
        ("film.mjpeg", "mjpeg", {}),
        ("film.mp4", "libx264", {"movflags": "faststart"}),
        ("film.mp4", "libx264", {"movflags": "frag_keyframe+empty_moov"}),
        ("film.mkv", "libx264", {"live": "1"}),
        ("film.webm", "libvpx", {}),
    ],
)
def test_each_format_plays_when_whole_and_says_when_it_is_cut_off(tmp_path, capfd, name, codec, options):
    path, noise = tmp_path / name, np.random.default_rng(1)
    with av.open(str(path), "w", options=options) as video:
        stream = video.add_stream(codec, rate=25)
        stream.codec_context.width, stream.codec_context.height = 160, 120
        stream.codec_context.pix_fmt = {"gif": "rgb8", "mjpeg": "yuvj420p"}.get(codec, "yuv420p")
        for _ in range(20):
            picture = noise.integers(0, 255, (120, 160, 3), np.uint8)
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        video.mux(stream.encode())
    data = path.read_bytes()
    capfd.readouterr()
    assert len(times(path)) == 20
    for kept in (int(len(data) * 0.57) // 188 * 188, int(len(data) * 0.98)):
        path.write_bytes(data[:kept])
        with pytest.raises(CameraError, match="cut off"):
            times(path)
    assert capfd.readouterr() == ("", "")


def test_a_whole_film_whose_sound_outlasts_its_picture_plays(tmp_path):
    with av.open(str(path := tmp_path / "film.mkv"), "w") as video:
        film, sound = video.add_stream("libx264", rate=10), video.add_stream("pcm_s16le", rate=8000)
        film.codec_context.width, film.codec_context.height = 64, 48
        for _ in range(10):
            video.mux(film.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), format="rgb24")))
        video.mux(film.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 80_000), np.int16), format="s16", layout="stereo")
        silence.sample_rate, silence.pts = 8000, 0
        video.mux(sound.encode(silence))
    assert len(times(path)) == 10


@pytest.mark.parametrize(
    ("matrix", "shape", "corner"),
    [((0, 1, -1, 0), (64, 48), (0, -1)), ((-1, 0, 0, -1), (48, 64), (-1, -1)), ((0, -1, 1, 0), (64, 48), (-1, 0))],
)
def test_a_film_from_a_phone_held_any_way_up_is_upright(tmp_path, matrix, shape, corner):
    writer = cv2.VideoWriter(str(path := tmp_path / "film.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 48))
    writer.write(np.pad(np.full((16, 16, 3), 255, np.uint8), ((0, 32), (0, 48), (0, 0))))
    writer.release()
    data = bytearray(path.read_bytes())
    struct.pack_into(">2i4x2i", data, data.index(b"tkhd") + 44, *(each << 16 for each in matrix))
    path.write_bytes(data)
    picture = next(VideoFile(path).frames()).picture
    assert (picture.shape[:2], picture[corner].min() > 200) == (shape, True)


def test_a_film_whose_tags_are_not_utf_8_plays(tmp_path):
    path = write_video(tmp_path / "film.avi")
    data = path.read_bytes()
    assert b"Lavf" in data
    path.write_bytes(data.replace(b"Lavf", "café".encode("latin-1")))
    assert len(times(path)) == 30


def test_a_phones_notes_after_the_film_do_no_harm(tmp_path):
    path = write_video(tmp_path / "film.mp4")
    path.write_bytes(path.read_bytes() + b"notes that some phones append")
    assert len(times(path)) == 30


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("film.mp4", b"", "is empty"),
        ("film.mp4", b"<html>Not found</html>", "is not a video"),
        ("notes.txt", b"Red 12, Blue 8\n" * 200, "is not a video"),
        ("film.mp4", None, "There is no file"),
        (".", None, "is not a video file"),
    ],
)
def test_what_is_not_a_video_is_refused_with_the_reason(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CameraError, match=message):
        times(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
@pytest.mark.parametrize("name", ["würfel 🎲.mp4", "12:30.mp4", "100%d.mp4", "-a.mp4", os.fsdecode(b"caf\xe9.mp4")])
def test_odd_file_names_play(tmp_path, monkeypatch, name):
    write_video(tmp_path / "film.mp4").rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(times(name)) == 30


def test_a_paced_video_takes_as_long_as_it_lasts(tmp_path, clock):
    camera = RealTimePlayback(VideoFile(write_video(tmp_path / "film.avi", count=3)), clock, clock.sleep)
    seen = [(frame.t, clock.now) for frame in camera.frames()]
    assert seen == [pytest.approx((t, t)) for t in (1000, 1000.1, 1000.2)]


def test_auto_is_the_virtual_tray_on_a_laptop():
    assert choose_camera("auto", Settings()).kind == "virtual"


def test_auto_is_the_camera_module_on_a_pi(on_a_pi):
    assert choose_camera("auto", Settings()).kind == "pi"


def test_a_file_is_checked_when_chosen_and_a_usb_camera_when_opened(tmp_path):
    choice = choose_camera(str(write_video(tmp_path / "film.avi")), Settings())
    assert (choice.kind, next(choice.open().frames()).picture.shape) == ("file", (48, 64, 3))
    assert choose_camera("usb:99", Settings()).kind == "usb"
    with pytest.raises(CameraError, match="There is no file"):
        choose_camera(str(tmp_path / "absent.mp4"), Settings())


@pytest.mark.parametrize("source", ["usb", "usb:x", "webcam", ""])
def test_a_misspelt_camera_lists_the_choices(source):
    with pytest.raises(CameraError, match="auto, pi, usb:N, browser, virtual, none or a video file"):
        choose_camera(source, Settings())


@pytest.mark.parametrize(
    ("source", "kind"), [("USB:0", "usb"), (" usb: 1 ", "usb"), ("Pi", "pi"), ("NONE", "none"), ("Auto", "virtual")]
)
def test_capitals_and_spaces_in_a_cameras_name_do_not_matter(source, kind):
    assert choose_camera(source, Settings()).kind == kind
