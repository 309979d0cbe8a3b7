"""Fits the referee's weights to simulated play: `python -m benchmarks.soak.fit_weights --cache DIR`.

It makes the true result of each rest as likely as it can. Each weight is also pulled towards its present value,
because the simulator is not a real table, and shows some terms too seldom to judge them.
"""

import re
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np

from benchmarks.soak.cache import Evidence, Replayer, cached_game
from benchmarks.soak.judge import judge
from benchmarks.soak.players import EVERYTHING
from benchmarks.soak.truth import Truth
from device.pipeline import Pipeline
from device.referee import Stage, weights
from device.referee.deciding import ledger_after
from device.referee.stories import TOGETHER_S, explain
from device.referee.wanted import wanted_by
from device.rules import Phase, Throw, play
from vision.frame import Image
from vision.watch import Rest

NAMES = list(weights.WEIGHTS)
PULL = 8.0
"""What it costs, in log-likelihood, to move a weight by 1. The cost grows with the square."""
HELD = {"no die was seen rolling", "slid", "  after a time out of the tray", "handled straight after another"}
HELD |= {"  by a hand that was not seen", "  for each die width", "  for each doubling of that"}
"""These keep promises of docs/playing.md, such as that dice put back as they were are no throw, and are not fitted."""
MISMEASURED = 0.01
"""The share of rests whose evidence is taken to be wrong. No weights could explain those, so they must not pull."""
STORIES, STEPS, RATE = 16, 300, 0.03


class Example(NamedTuple):
    amounts: Image
    """Of each weight, for each story."""
    is_true: Image


def example_at(rest: Rest, pipeline: Pipeline, truth: Truth) -> Example | None:
    """The stories of a rest, if the game is right so far and some of them are true."""
    state = pipeline.referee
    ledger, wanted, record = ledger_after(state, rest), wanted_by(state.game), state.table.record
    if state.stage not in (Stage.WATCHING, Stage.SHORT) or not (wanted.sizes and record):
        return None
    if state.game and wanted.before_five and play(state.game, wanted.before_five).phase is not Phase.PLAYING:
        return None  # five dice would be only a stand, and the truth lists no throw
    played = [sorted(move.faces) for move in record.moves if isinstance(move, Throw)]
    due = [each for each in truth.moves if isinstance(each.move, Throw) and each.t <= rest.t + TOGETHER_S]
    faces = [sorted(each.move.faces) for each in due if isinstance(each.move, Throw)]
    if faces[: len(played)] != played or len(faces) > len(played) + 1:
        return None
    result = tuple(faces[-1]) if len(faces) > len(played) else ()
    stories = explain(ledger, wanted, cups=any(state.under_cover))
    coming = {tuple(sorted(each.faces)) for each in truth.throws if each.began < rest.t < each.settled}
    if not result and any(story.result in coming for story in stories):
        return None  # whether it is complete yet is arguable
    true, false = ([s for s in stories if (s.result == result) is want][: STORIES // 2] for want in (True, False))
    if not true or not false:
        return None
    amounts, is_true = np.zeros((STORIES, len(NAMES))), np.full(STORIES, np.nan)
    for row, story in enumerate((*true, *false)):
        amounts[row], is_true[row] = [story.terms.get(name, 0) for name in NAMES], row < len(true)
    return Example(amounts, is_true)


def examples_in(truth: Truth, evidence: list[Evidence]) -> list[Example]:
    """One for each set of new dice, as last seen, however many rests showed it."""
    found: dict[frozenset[int], Example] = {}
    replayer = Replayer()

    def feed(pipeline: Pipeline, item: Evidence) -> None:
        if isinstance(item, Rest) and (example := example_at(item, pipeline, truth)):
            found[frozenset(die.id for die in ledger_after(pipeline.referee, item).unexplained)] = example
        replayer(pipeline, item)

    judge(truth, evidence, feed)
    return list(found.values())


def fitted(examples: list[Example], start: Image) -> Image:
    """By gradient descent, with each step scaled by the gradient's recent size."""
    amounts, is_true = (np.stack(each) for each in zip(*examples, strict=True))
    values, size = start.copy(), np.zeros_like(start)

    def shares(among: Image) -> tuple[Image, Image]:
        scores = np.where(among, amounts @ values, -np.inf)
        total = np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return np.exp(scores - total), total

    for step in range(STEPS):
        (of_true, true), (of_all, every) = shares(is_true == 1), shares(~np.isnan(is_true))
        trust = 1 / (1 + MISMEASURED * np.exp(np.minimum(every - true, 50)))
        slope = np.einsum("es,esw->w", (of_true - of_all) * trust, amounts) - 2 * PULL * (values - start)
        slope *= [name not in HELD for name in NAMES]
        size = 0.9 * size + 0.1 * slope**2
        values += RATE * (1 - step / STEPS) * slope / (np.sqrt(size) + 1e-3)
    return values


@click.command()
@click.option("--cache", required=True, type=click.Path(file_okay=False, path_type=Path), help="As for the soak.")
@click.option("--seed", default=100, help="The first game's. Keep these games apart from the soak's.")
@click.option("--games", default=60, type=click.IntRange(1))
def main(cache: Path, seed: int, games: int) -> None:
    """Rewrites device/referee/weights.py."""
    cv2.setNumThreads(1)
    examples = [each for n in range(seed, seed + games) for each in examples_in(*cached_game(n, EVERYTHING, cache))]
    start, path = np.array([weights.WEIGHTS[name] for name in NAMES]), Path(weights.__file__)
    text = path.read_text(encoding="utf-8")
    for name, was, value in zip(NAMES, start, fitted(examples, start), strict=True):
        text = re.sub(f'("{re.escape(name)}"): [^,]+', rf"\1: {value:.1f}", text)
        if abs(value - was) > 0.3:
            click.echo(f"{was:6.1f} -> {value:5.1f}  {name}")
    path.write_text(text, encoding="utf-8")
    click.echo(f"Fitted to {len(examples)} rests.")


if __name__ == "__main__":
    main()
