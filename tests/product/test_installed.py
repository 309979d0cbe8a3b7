"""The product as pip installs it, with only the dependencies it declares, run far from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import cv2
import pytest

from benchmarks.scripted.tray import ScriptedTray

ROOT = Path(__file__).parents[2]
PACKAGES = ("device", "vision", "web")
PATIENCE_SECONDS = 60
ENVIRON = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "CARGOTRAY_"))}

pytestmark = pytest.mark.installs


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=ENVIRON, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a clone would hold if the work in progress were committed."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), ("commit", "--no-verify", "-m", "Copy")):
        run("git", *identity, *command, cwd=copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def venv(request, repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        # This makes the source archive first and the wheel from that, so both must be whole.
        run(sys.executable, "-m", "build", "--outdir", folder, repository, cwd=folder)
        (source,) = folder.glob("*.whl")
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--no-compile", source, cwd=folder)
    yield folder / "venv"
    shutil.rmtree(folder)


def test_every_file_of_the_product_is_installed_and_nothing_else(venv, repository):
    (record,) = venv.glob("lib/*/site-packages/cargotray-*.dist-info/RECORD")
    names = {line.partition(",")[0] for line in record.read_text().splitlines()}
    installed = {name for name in names if not name.startswith(("../", record.parent.name))}
    assert installed == set(run("git", "ls-files", *PACKAGES, cwd=repository).splitlines())


def test_it_reads_a_rendered_photo(venv, tmp_path):
    tray = ScriptedTray()
    tray.throw(6, 5, 4, 2, 1)
    tray.wait()
    cv2.imwrite(str(tmp_path / "throw.jpg"), tray.picture())
    reading = json.loads(run(venv / "bin/cargotray", "read", "throw.jpg", "--json", cwd=tmp_path))
    assert sorted(die["value"] for die in reading["dice"]) == [1, 2, 4, 5, 6]


@pytest.fixture
def fetch(venv, tmp_path):
    """Starts `cargotray run`, and gives a function that opens one of its paths."""
    command = [venv / "bin/cargotray", "run", "--camera", "virtual", "--port", "0", "--data", "games"]
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRON, stdout=subprocess.PIPE, text=True) as tray:

        def fetch(path, body=None):
            data = None if body is None else json.dumps(body).encode()
            request = Request(address[0] + path, data, {"Content-Type": "application/json"})
            return build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS)

        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", tray.stdout.readline())
            assert address
            yield fetch
            tray.terminate()
            assert tray.wait(PATIENCE_SECONDS) == 0
        finally:
            tray.kill()


def test_it_serves_the_page_and_a_game_is_played_from_a_throw_on_the_virtual_tray_to_a_winner(fetch):
    def post(path, **body):
        return json.load(fetch(f"/api/{path}", body))

    def until(has_happened):
        with fetch("/api/events") as stream:
            # The tray ends every stream after some minutes. A heartbeat is an empty object.
            states = (json.loads(line.removeprefix(b"data:")) for line in stream if line.startswith(b"data:"))
            assert any(state and has_happened(state) for state in states)

    assets = re.findall(r'(?:src|href)="/?([\w/.-]+\.(?:js|css))', fetch("/").read().decode())
    assert assets
    assert all(fetch(f"/{asset}").read() for asset in assets)

    post("game", players=["Red", "Blue"], rules={"target": 12})
    until(lambda state: state["tray"]["state"] == "ready")
    post("virtual/throw")
    # The dice are random, and the tray may rightly ask about one that lands cocked.
    until(lambda state: state["turn"]["rolls_used"] == 1 or state["tray"]["question"])

    post("game", players=["Red", "Blue"], rules={"target": 12})
    post("throw", faces=[6, 5, 4, 6, 6])
    assert post("stand")["winners"] == ["Red"]
