"""`python -m training`: makes the two networks from nothing but a seed."""

from pathlib import Path
from typing import NamedTuple

import click
import cv2
from tqdm import trange

from training import batches
from training.chance import Chance
from training.scenes import Studio
from vision.reader.network import MODELS


class Round(NamedTuple):
    """Fresh scenes, 200 kB each, and how long each network goes on learning from them."""

    scenes: int
    finder_steps: int
    inspector_steps: int
    inspector_rate: float = 1.0


ROUNDS = (
    Round(14_000, 7_000, 10_000),
    Round(18_000, 3_000, 18_000),
    Round(28_000, 9_000, 42_000),
    Round(8_000, 0, 7_000, 0.25),
)


@click.command()
@click.option("--seed", default="training", show_default=True)
@click.option("--effort", type=click.FloatRange(0.01), default=1.0, show_default=True, help="Scales every round.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default=MODELS, help="Default: vision/reader/models."
)
def train(seed: str, effort: float, out: Path) -> None:
    """Generates pictures and trains the finder and the inspector on them, on one core."""
    try:
        import torch

        from training import fit, networks
    except ImportError as error:
        raise click.ClickException(f"training needs {error.name}: pip install -e '.[train]'") from error

    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(Chance(seed).getrandbits(32))
    out.mkdir(parents=True, exist_ok=True)

    finder, inspector = networks.new_finder(), networks.new_inspector()
    for number, plan in enumerate(ROUNDS, start=1):
        pictures, finder_steps, inspector_steps = (round(amount * effort) for amount in plan[:3])
        chance, studio = Chance(f"{seed}/{number}"), Studio(f"{seed}/{number}")
        scenes = [studio.lesson(n) for n in trange(pictures, desc=f"round {number}: scenes", mininterval=10)]
        fit.fit_finder(finder, chance, scenes, finder_steps)
        others = fit.false_proposals(chance, finder, scenes) + batches.decoy_places(chance, scenes)
        fit.fit_inspector(inspector, chance, batches.dice_places(scenes), others, inspector_steps, plan.inspector_rate)
        del scenes, others  # or two rounds' pictures would be in memory at once
    finder.export(out / "finder.onnx")
    inspector.export(out / "inspector.onnx")


if __name__ == "__main__":
    train()
