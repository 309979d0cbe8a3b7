"""Holds the wiring, the printed parts and their documents to the code."""

import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

from device.cameras.pi import BUFFERS, FULL_VIEW_MODES, picture_size
from device.live.backlog import MOST_FRAMES
from device.panel.gpio import mock_pins
from device.settings.load import CHECKS, load_settings
from device.settings.values import Pins

ROOT = Path(__file__).parents[2]
HARDWARE = ROOT / "hardware"
PARTS = re.findall(r'name == "(\w+)"', (HARDWARE / "tray.scad").read_text())
SENSORS = {"module2": "imx219", "module3": "imx708", "module3_wide": "imx708"}
WIRING = yaml.safe_load((HARDWARE / "wiring.yml").read_text())


def table_rows(path, table=0):
    lines = re.findall(r"(?m)(?:^\|.*\n)+", path.read_text())[table].splitlines()
    rows = [line.strip("| ").split("|") for line in lines]
    return [[cell.strip(" `") for cell in row] for row in rows[2:]]


def drawn_name(key):
    section, name = key.split(".")
    return "buzzer" if section == "buzzer" else f"{name}_{section.removesuffix('s')}"


def test_the_wiring_the_pin_table_and_the_defaults_agree_with_a_real_header():
    header = {pin.name: number for number, pin in mock_pins().board_info.headers["J8"].pins.items()}
    wanted = {key: (gpio, header[f"GPIO{gpio}"]) for key, gpio in Pins().by_key().items()}
    *signals, power, sda, scl, ground = table_rows(HARDWARE / "wiring.md")
    assert {key: (int(gpio), int(place)) for key, gpio, place, _ in signals} == wanted
    assert mock_pins().board_info.headers["J8"].pins[int(ground[2])].name == "GND"

    pi = WIRING["connectors"]["Pi"]
    labels = dict(zip(pi["pins"], pi["pinlabels"], strict=True))
    drawn = {str(chain[-1]): chain[0]["Pi"] for chain in WIRING["connections"] if "Pi" in chain[0]}
    assert drawn.pop("Ground.") == int(ground[2])
    display = WIRING["connectors"]["display"]
    for row, name, use in [(power, "VCC", "3V3"), (sda, "SDA", "GPIO2"), (scl, "SCL", "GPIO3")]:
        place = drawn.pop(str({"display": display["pinlabels"].index(name) + 1}))
        assert mock_pins().board_info.headers["J8"].pins[place].name == labels[place] == use
        assert (row[2], row[3][:3]) == (str(place), name)
    assert {part: (labels[place], place) for part, place in drawn.items()} == {
        str({drawn_name(key): 1}): (f"GPIO{gpio}", place) for key, (gpio, place) in wanted.items()
    }


def test_every_output_has_a_resistor_and_every_part_a_ground():
    for key in Pins().by_key():
        (feed,) = [chain for chain in WIRING["connections"] if chain[-1] == {drawn_name(key): 1}]
        assert ("R." in feed) == (not key.startswith("buttons"))
        assert [{drawn_name(key): 2}, "--", "Ground."] in WIRING["connections"]


def test_the_drawing_was_made_from_this_wiring():
    pi = WIRING["connectors"]["Pi"]
    drawn = re.findall(r">Pi:(\d+):(\w+)<", (HARDWARE / "wiring.svg").read_text())
    assert drawn == [(str(place), label) for place, label in zip(pi["pins"], pi["pinlabels"], strict=True)]


def test_the_manual_names_every_setting_and_its_example_works(tmp_path):
    manual = (ROOT / "docs/settings.md").read_text()
    assert [key for section in CHECKS for key in CHECKS[section] if f"`{section}.{key}`" not in manual] == []
    (tmp_path / "example.toml").write_text(manual.split("```toml")[1].split("```")[0])
    settings = load_settings(tmp_path / "example.toml")
    assert (settings.camera, settings.mains_hz, settings.pins.buzzer) == ("usb:0", 60, None)


@pytest.fixture
def openscad(program, tmp_path):
    def openscad(output, source=HARDWARE / "tray.scad", **values):
        defined = [f"-D{name}={value!r}".replace("'", '"') for name, value in values.items()]
        command = [program("openscad"), *defined, "-o", tmp_path / output, source]
        return subprocess.run(command, capture_output=True, text=True)

    return openscad


def test_every_part_is_published_and_built():
    built = re.findall(r"set -- (.*)", (HARDWARE / "build.sh").read_text())[0].split()
    assert sorted(PARTS) == sorted(built) == sorted(path.stem for path in (HARDWARE / "stl").iterdir())


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.printed_parts
def test_each_part_is_one_solid_that_lies_on_a_220_mm_bed_and_is_what_was_published(openscad, tmp_path, part):
    result = openscad("part.stl", part=part)
    assert result.returncode == 0, result.stderr
    # OpenSCAD counts the space outside as a volume. Its newer engine does not count them.
    assert re.findall(r"Volumes: +(\d+)", result.stderr) in (["2"], [])
    assert "WARNING" not in result.stderr
    corners = np.array(re.findall(r"vertex (\S+) (\S+) (\S+)", (tmp_path / "part.stl").read_text()), float)
    assert corners[:, 2].min() == pytest.approx(0, abs=0.001)
    assert np.ptp(corners, axis=0).max() <= 220
    triangle = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    published = np.fromfile(HARDWARE / "stl" / f"{part}.stl", triangle, offset=84)["corners"].astype(float)
    volumes = [np.linalg.det(triangles).sum() / 6 for triangles in (published, corners.reshape(-1, 3, 3))]
    assert volumes[0] == pytest.approx(volumes[1], rel=0.002), "run hardware/build.sh"


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"lens_height": 350}, "does not see the whole tray"),
        ({"tray_width": 400, "lens_height": 351}, "does not see the whole tray"),
        ({"camera": "module3_wide", "tray_depth": 150, "lens_height": 190}, "no room to throw"),
        ({"tray_depth": 300, "die": 10}, "dice are too small"),
        ({"tray_depth": 400, "die": 25, "lens_height": 750}, "more than the setting tray_mm allows"),
        ({"tray_depth": 380}, "ribbon cable does not reach"),
        ({"print_bed": 180}, "larger than the print bed"),
    ],
)
@pytest.mark.printed_parts
def test_a_stand_that_would_not_work_is_refused(openscad, values, complaint):
    result = openscad("part.stl", part="head", **values)
    assert result.returncode == 1
    assert complaint in result.stderr


@pytest.mark.parametrize("row", table_rows(HARDWARE / "rig.md"), ids=lambda row: " ".join(row[:2]))
@pytest.mark.printed_parts
def test_the_table_of_heights_is_what_the_model_calculates_and_the_camera_takes(openscad, tmp_path, row):
    name, tray, lens, picture, pixels, post, arm, crossbar, board = row
    camera = name.lower().replace(" ", "", 1).replace(" ", "_")
    openscad("sizes.echo", camera=camera, tray_width=int(tray), tray_depth=int(tray), part="head")
    assert (tmp_path / "sizes.echo").read_text().splitlines() == [
        f'ECHO: "lens {lens} mm above the felt, post {post} mm, arm {arm} mm, crossbar {crossbar} mm, '
        f'baseboard {board} mm"',
        f'ECHO: "set tray_mm = {tray} and die_mm = 16: picture {picture}, dice {pixels} px"',
    ]
    assert "{} x {}".format(*picture_size(FULL_VIEW_MODES[SENSORS[camera]], int(tray) / 16)) == picture
    assert int(lens) - 16 > (50 if "Wide" in name else 100)  # the nearest that each module can focus
    # A light no higher than the lens is mirrored by a die at least half way out to it. Its mount is 20 mm wide.
    assert (int(crossbar) / 2 - 20) / 2 > int(tray) / 2


@pytest.mark.parametrize(
    "values",
    [
        {"die": 12},
        {"die": 25},
        {"lens_height": 450},
        {"tray_width": 420},
        {"camera": "module2", "tray_depth": 280, "die": 14},
    ],
    ids=str,
)
@pytest.mark.printed_parts
def test_the_settings_printed_for_another_stand_give_the_picture_that_it_needs(openscad, tmp_path, values):
    openscad("sizes.echo", part="head", **values)
    printed = (tmp_path / "sizes.echo").read_text().splitlines()[-1]
    tray, die, width, height, pixels = map(int, re.findall(r"\d+", printed))
    assert picture_size(FULL_VIEW_MODES[SENSORS[values.get("camera", "module3")]], tray / die) == (width, height)
    assert pixels >= 45


def test_the_table_of_costs_follows_the_pictures():
    usual = math.prod(picture_size(FULL_VIEW_MODES["imx708"], 200 / 16))
    for tray, memory, share in table_rows(HARDWARE / "rig.md", 1):
        pixels = math.prod(picture_size(FULL_VIEW_MODES["imx708"], int(tray) / 16 if tray.isdigit() else 1000))
        assert (memory, share) == (f"{(BUFFERS + MOST_FRAMES) * 3 * pixels / 1e6:.0f} MB", f"{pixels / usual:.1f}")


@pytest.mark.parametrize(("shift", "is_clear"), [(0, True), (2, False)], ids=["in place", "2 mm out"])
@pytest.mark.printed_parts
def test_the_hood_clears_the_head_the_camera_and_its_view(openscad, tmp_path, shift, is_clear):
    (source := tmp_path / "clash.scad").write_text(f"""
        include <{HARDWARE}/dimensions.scad>
        use <{HARDWARE}/tray.scad>
        intersection() {{
            translate([{shift}, 0, 0]) hood();
            union() {{
                head();
                camera_module();
                translate([0, 0, -lens_drop]) hull() {{
                    box([9, 9, 0.1]);
                    box([9 + view(optics[1], 20), 9 + view(optics[2], 20), 0.1], z = -20);
                }}
            }}
        }}""")
    result = openscad("clash.stl", source)
    assert "WARNING" not in result.stderr
    assert ("top level object is empty" in result.stderr) == is_clear
