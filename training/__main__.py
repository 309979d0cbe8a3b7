"""`python -m training`: makes the shipped models from nothing but a seed."""

from pathlib import Path

import click
import cv2
from tqdm import trange

from training import batches
from training.chance import Chance
from training.scenes import Studio
from vision.network import MODELS


@click.command()
@click.option("--seed", default="training", show_default=True)
@click.option(
    "--scenes", "scene_count", type=click.IntRange(50), default=30_000, show_default=True, help="200 kB each."
)
@click.option("--finder-steps", type=click.IntRange(1), default=10_000, show_default=True)
@click.option("--inspector-steps", type=click.IntRange(1), default=20_000, show_default=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS, help="Default: vision/models.")
def train(seed: str, scene_count: int, finder_steps: int, inspector_steps: int, out: Path) -> None:
    """Generates pictures and trains the finder and the inspector on them, on one core."""
    try:
        import torch

        from training import fit
    except ImportError as error:
        raise click.ClickException(f"training needs {error.name}: pip install -e '.[train]'") from error

    chance = Chance(seed)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(chance.getrandbits(32))
    out.mkdir(parents=True, exist_ok=True)

    studio = Studio(seed)
    scenes = [studio.lesson(number) for number in trange(scene_count, desc="scenes", mininterval=10)]
    finder = fit.fit_finder(chance, scenes, finder_steps)
    finder.export(out / "finder.onnx")
    others = fit.false_proposals(chance, finder, scenes) + batches.decoy_places(chance, scenes)
    inspector = fit.fit_inspector(chance, batches.dice_places(scenes), others, inspector_steps)
    inspector.export(out / "inspector.onnx")


if __name__ == "__main__":
    train()
