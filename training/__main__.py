"""`python -m training`: makes the two networks from nothing but a seed."""

from pathlib import Path

import click

from vision.reader.network import MODELS


@click.command()
@click.option("--seed", default="training", show_default=True)
@click.option("--effort", type=click.FloatRange(0.01), default=1.0, show_default=True, help="Scales every round.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS, help="Default: vision/reader/models."
)
def train(seed: str, effort: float, out: Path) -> None:
    """Generates pictures and trains the finder and the inspector on them, on two cores."""
    try:
        from training import rounds
    except ImportError as error:
        raise click.ClickException(f"training needs {error.name}: pip install -e '.[train]'") from error
    out.mkdir(parents=True, exist_ok=True)
    rounds.train(seed, effort, out)


if __name__ == "__main__":
    train()
