"""Holds the directions in which the packages may import one another."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Listed, not excluded, so that a clock, a file, a thread or chance cannot come in under a name nobody thought of.
PURE = {"collections", "dataclasses", "enum", "fractions", "functools", "itertools", "json", "math", "typing"}
PURE |= {"re", "unicodedata"}
IMPURE_BUILTINS = {"open", "input", "print", "eval", "exec", "__import__"}
MAY_IMPORT = {
    "vision": {"vision", "cv2", "numpy", "PIL", *sys.stdlib_module_names},
    "web": {"web", "flask", "werkzeug", "cheroot", "ifaddr", "segno", "voluptuous", *sys.stdlib_module_names},
    "device/rules": {"device.rules", *PURE},
    "device": {"device", "vision", "web", "click", "cv2", "gpiozero", "numpy", "platformdirs", "segno", "tqdm"}
    | {"av", "charset_normalizer", "filelock", "paho", "PIL", "sdnotify", "trustme", "voluptuous", "flask"}
    | {"lgpio", "luma", "picamera2", "smbus2", *sys.stdlib_module_names},
}
# What each folder of `device` may import of the others. `commands` and the loose modules join them all.
INSIDE_DEVICE = {
    "rules": "",
    "host": "",
    "virtual": "",
    "recorder": "",
    "settings": "host",
    "logbook": "rules",
    "storage": "host rules logbook",
    "table": "host rules logbook storage",
    "referee": "rules storage table status",
    "cameras": "host settings rules.errors",
    "panel": "host settings rules storage table status",
    "live": "host rules storage table referee pipeline cameras virtual panel recorder status",
    "doctor": "host settings cameras virtual panel live status",
    "care": "host settings rules storage table cameras live doctor",
    "scoreboard": "host rules storage table logbook referee.wanted cameras.browser live care",
}
WITHOUT_HARDWARE = "import sys; sys.modules.update(dict.fromkeys(['gpiozero', 'lgpio', 'picamera2'])); import {}"


def nodes(root, folder):
    files = sorted((root / folder).rglob("*.py"))
    assert files
    return [(path.relative_to(root), node) for path in files for node in ast.walk(ast.parse(path.read_bytes()))]


def imported(path, node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), ".".join(path.parent.parts))
        return [f"{module}.{alias.name}" for alias in node.names]
    return []


def trespasses(root, folder):
    allowed = tuple(f"{name}." for name in MAY_IMPORT[folder])
    return [
        f"{path.as_posix()} imports {name}"
        for path, node in nodes(root, folder)
        for name in imported(path, node)
        if not f"{name}.".startswith(allowed)
    ]


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_package_imports_only_what_the_design_allows_it(folder):
    assert trespasses(ROOT, folder) == []


def wrong_directions(root, folder):
    allowed = tuple(f"device.{name}." for name in (folder, *INSIDE_DEVICE[folder].split()))
    allowed += ("web.",) if folder in ("scoreboard", "care") else ()
    names = {name for path, node in nodes(root, f"device/{folder}") for name in imported(path, node)}
    return {name for name in names if name.startswith(("device.", "web.")) and not f"{name}.".startswith(allowed)}


@pytest.mark.parametrize(
    "folder", sorted({path.parent.name for path in ROOT.glob("device/*/__init__.py")} - {"commands"})
)
def test_a_folder_of_the_device_imports_only_those_that_it_builds_on(folder):
    assert wrong_directions(ROOT, folder) == set()


def test_no_two_folders_of_the_device_build_on_each_other():
    order = [*INSIDE_DEVICE]
    for folder, allowed in INSIDE_DEVICE.items():
        assert not {name.partition(".")[0] for name in allowed.split()} & {*order[order.index(folder) :]}


def test_an_import_in_the_wrong_direction_would_be_noticed(tmp_path):
    (tmp_path / "device/panel").mkdir(parents=True)
    (tmp_path / "device/panel/new.py").write_text("from device import status, live\nimport web.api")
    assert wrong_directions(tmp_path, "panel") == {"device.live", "web.api"}


@pytest.mark.parametrize(("modules", "imports"), [("device.pipeline", True), ("gpiozero", False)])
def test_the_core_imports_with_no_hardware_library(modules, imports):
    command = [sys.executable, "-c", WITHOUT_HARDWARE.format(modules)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) is imports, done.stderr


def test_the_rules_use_no_builtin_that_reaches_outside():
    names = {node.id for _, node in nodes(ROOT, "device/rules") if isinstance(node, ast.Name)}
    assert names & IMPURE_BUILTINS == set()


@pytest.mark.parametrize(
    ("folder", "source", "name"),
    [
        ("vision", "def late():\n    import device.rules", "device.rules"),
        ("web", "from vision.frame import Frame", "vision.frame.Frame"),
        ("device/rules", "from .. import table", "device.table"),
        ("device/rules", "import math, time", "time"),
        ("device", "from training import scenes", "training.scenes"),
        ("device", "import benchmarks", "benchmarks"),
        ("vision", "import torch as np", "torch"),
    ],
)
def test_an_import_against_the_design_would_be_noticed(tmp_path, folder, source, name):
    (tmp_path / folder).mkdir(parents=True)
    (tmp_path / folder / "new.py").write_text(source)
    assert trespasses(tmp_path, folder) == [f"{folder}/new.py imports {name}"]
