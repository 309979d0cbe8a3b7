import atexit
import importlib.util
import os
import shutil
import sys
import threading

import pytest

from tests.device.cameras import fake_libcamera


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(autouse=True)
def not_a_pi(monkeypatch, tmp_path):
    """Whatever runs the tests, they never reach its pins, its power or its installed tray."""
    monkeypatch.setattr("device.host.pi.MODEL_FILE", tmp_path / "model")
    for name in ("CARGOTRAY_SERVICE", "CARGOTRAY_CONFIG", "CARGOTRAY_DATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def on_a_pi(not_a_pi, monkeypatch, tmp_path):
    (tmp_path / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    monkeypatch.setattr("device.host.pi.COMMAND", ("false",))
    monkeypatch.setitem(sys.modules, "lgpio", None)


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI must have {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def program():
    """Finds a system program. Without it the test is skipped, except in CI."""
    return lambda name: shutil.which(name) or missing(name)


@pytest.fixture(scope="session")
def picamera2():
    if "picamera2" not in sys.modules and importlib.util.find_spec("picamera2") is None:
        missing("picamera2 (pip install --no-deps picamera2==0.3.31)")
    fake_libcamera.install()
    return importlib.import_module("picamera2")


@pytest.fixture
def plug_in(picamera2, monkeypatch):
    """Attaches simulated modules to the real picamera2. They make a frame whenever it waits for one, and no sooner."""
    manager = fake_libcamera.MANAGER
    processed = threading.Semaphore(0)
    process_requests, get_result = picamera2.Picamera2.process_requests, picamera2.job.Job.get_result

    def process_and_tell(camera, display):
        before = camera.frames
        process_requests(camera, display)
        if camera.frames > before:
            processed.release()

    def film_until_done(job, timeout=None):
        if timeout is None:
            try:
                return get_result(job, 5)
            except TimeoutError:
                pytest.fail("on a Pi this call would wait for ever")
        module = next(module for module in manager.cameras if module.is_acquired)
        deadline = module.t + timeout
        while not job._future.done() and module.t < deadline and (request := module.expose()):
            manager.complete(request)
            assert processed.acquire(timeout=30)
        return get_result(job, 0)

    def plug_in(*modules):
        """As at the start of a new process."""
        manager.cameras = list(modules)
        picamera2.Picamera2._cm.reset()
        return modules[0] if modules else None

    monkeypatch.setattr(picamera2.picamera2, "DmaAllocator", fake_libcamera.Allocator)
    monkeypatch.setattr(picamera2.Picamera2, "process_requests", process_and_tell)
    monkeypatch.setattr(picamera2.job.Job, "get_result", film_until_done)
    yield plug_in
    for number, camera in list(picamera2.Picamera2._cm.cameras.items()):  # half-made ones, which a new process lacks
        picamera2.Picamera2._cm.cleanup(number)
        atexit.unregister(camera.close)
    manager.cameras = []
