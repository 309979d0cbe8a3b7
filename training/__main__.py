"""`python -m training`: makes the networks from nothing but a seed."""

import math
import zlib
from pathlib import Path

import click

from training.following.game import EVERYTHING
from vision.reader.network import MODELS
from vision.watch import linker
from vision.watch.follower import MODEL

LINKER_ROUNDS, FOLLOWER_ROUNDS, READER_ROUNDS, WEIGHING_PICTURES = 10, 1000, 120, 8000
IN_ORDER = ("linker", "follower", "reader")


def folder_of_run(checkpoints: Path, *options: object) -> Path:
    """A run with other options must neither go on from this one's checkpoints nor delete them."""
    return checkpoints / f"training-{zlib.crc32(repr(options).encode()):08x}"


def still_to_train(checkpoints: Path) -> tuple[str, ...]:
    """All of them, or those from the one that was interrupted. A new linker would not suit a half-trained follower."""
    begun = [place for place, name in enumerate(IN_ORDER) if (checkpoints / f"{name}.pt").exists()]
    return IN_ORDER[min(begun, default=0) :]


@click.command()
@click.argument("models", nargs=-1, type=click.Choice(IN_ORDER))
@click.option("--seed", default="training", show_default=True)
@click.option("--effort", type=click.FloatRange(0.01), default=1.0, show_default=True, help="Scales the training.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Default: in place of the product's.")
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, path_type=Path),
    default="build",
    show_default=True,
    help="After an interruption, a run with the same options goes on from those in this folder.",
)
@click.option("--fine-tune", is_flag=True, help="Start from the product's models, not from nothing.")
@click.option("--without", multiple=True, type=click.Choice(EVERYTHING), help="Leave this habit out. Repeatable.")
@click.option("--workers", default=2, type=click.IntRange(1), help="Processes that make games or scenes.")
def train(
    models: tuple[str, ...],
    seed: str,
    effort: float,
    out: Path | None,
    checkpoints: Path,
    fine_tune: bool,
    without: tuple[str, ...],
    workers: int,
) -> None:
    """Trains the linker and the follower on simulated games and the reader on generated pictures, or those named."""
    try:
        from training import rounds, weighing
        from training.following import fit, links
        from training.networks import DEVICE
    except ImportError as error:
        raise click.ClickException(f"training needs {error.name}: pip install -e '.[train]'") from error
    checkpoints = folder_of_run(checkpoints, seed, effort, out, fine_tune, sorted(without), DEVICE)
    for folder in (checkpoints, out or MODELS):
        folder.mkdir(parents=True, exist_ok=True)
    models = models or still_to_train(checkpoints)
    click.echo(f"Training: {', '.join(models)}")
    if "linker" in models:
        weights = links.train(seed, math.ceil(LINKER_ROUNDS * effort), without, fine_tune=fine_tune)
        fit.export(weights, out / linker.MODEL.name if out else linker.MODEL)
    if "follower" in models:
        checkpoint = checkpoints / "follower.pt"
        weights = fit.train(seed, round(FOLLOWER_ROUNDS * effort), checkpoint, without, workers, fine_tune=fine_tune)
        fit.export(weights, out / MODEL.name if out else MODEL)
        checkpoint.unlink()
    if "reader" in models:
        checkpoint = checkpoints / "reader.pt"
        rounds.train(seed, math.ceil(READER_ROUNDS * effort), checkpoint, out or MODELS, workers, fine_tune=fine_tune)
        share = 1 if fine_tune else min(effort, 1)  # the product's weights must not give way to a rougher fit
        weighing.fit(seed, round(WEIGHING_PICTURES * share), out or MODELS, workers)
        checkpoint.unlink()


if __name__ == "__main__":
    train()
