"""`cargotray doctor`: checks an installation."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from device.commands._options import camera_option, config_option, data_option
from device.doctor import examine
from device.doctor.finding import Finding, Grade

COLOURS = {Grade.OK: "green", Grade.WARNING: "yellow", Grade.FAILED: "red"}


@click.command()
@camera_option
@data_option
@config_option
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line: check, grade, text and cure.")
def doctor(camera: str | None, data: Path, config: Path | None, as_json: bool) -> None:
    """Check the camera, the wiring and the computer. Put five dice in the tray first."""
    failed = []
    for finding in examine(config, data, camera):
        click.echo(json.dumps(asdict(finding)) if as_json else _describe(finding))
        if finding.grade is Grade.FAILED:
            failed.append(finding.check)
    if failed:
        raise click.ClickException(f"These checks failed: {', '.join(failed)}.")


def _describe(finding: Finding) -> str:
    line = f"{click.style(finding.grade.ljust(8), fg=COLOURS.get(finding.grade))} {finding.check:<9} {finding.text}"
    return f"{line}\n{'':9}{'cure':<9} {finding.cure}" if finding.cure else line
