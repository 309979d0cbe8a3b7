"""Follows simulated games that the model has not learned from: `python -m benchmarks.following`.

The real follower, referee and table get the simulator's detections, and the soak's judge counts what they get wrong.
"""

import multiprocessing
import sys
from bisect import bisect
from collections import Counter
from collections.abc import Collection
from functools import partial

import click

from benchmarks.soak.counts import Tally
from benchmarks.soak.judge import judge
from benchmarks.soak.truth import Action, Cue, Spell, TrueMove, TrueThrow, Truth
from device.pipeline import Pipeline
from device.rules.moves import Throw
from training.following.game import EVERYTHING, play_game
from training.following.labels import moments
from training.following.players import Players
from vision.watch.detection import Observation
from vision.watch.follower import THROWS, chances_of

MOST_SILENT, MOST_QUESTIONS = 1e-4, 0.01
_BANDS = (0.01, 0.15, 0.5, 0.85, 0.98, 0.998)
_CALIBRATED_EVERY = 10  # games


def _truth(seed: int, players: Players) -> Truth:
    throws, moves = [], [TrueMove(cue.t, move) for cue in players.cues for move in cue.moves]
    for attempt in (each for each in players.attempts if each.moves):
        faces = next((move.faces for move in attempt.moves if isinstance(move, Throw)), ())
        times = attempt.began, attempt.rested, attempt.rested
        throws.append(TrueThrow(*times, "", faces, (), (attempt.habit,), attempt.lie))
        moves += [TrueMove(attempt.rested, move) for move in attempt.moves]
    uncounted = [Spell(each.began, each.began + 9, each.habit) for each in players.attempts if not each.moves]
    return Truth(
        seed=seed,
        players=tuple(players.people),
        rules=players.game.rules,
        outline=(),
        fps=1 / players.world.room.interval,
        seconds=players.world.t,
        room=(),
        throws=tuple(throws),
        moves=tuple(sorted(moves, key=lambda each: each.t)),
        cues=tuple(Cue(cue.t, Action(cue.action)) for cue in players.cues),
        events=(),
        blind=tuple(Spell(start, end, "blind") for start, end in players.blind),
        uncounted=tuple(spell for spell in uncounted if spell.name == "all_five"),
        story=tuple(players.story),
    )


def simulated(seed: int, favouring: Collection[str] = ()) -> tuple[Truth, list[Observation]]:
    seen: list[Observation] = []
    players = play_game(
        f"exam {seed}", lambda _: lambda observation, _: seen.append(observation), favouring=favouring, every_frame=True
    )
    return _truth(seed, players), seen


def _follow(seed: int, favouring: Collection[str]) -> tuple[Tally, Counter[tuple[int, str]]]:
    """The game's tally and, by band of chance, how many throws the model named, expected and got right."""
    bands = Counter[tuple[int, str]]()
    for scene, rows, outcome, *_ in moments(f"exam {seed}") if seed % _CALIBRATED_EVERY == 0 else ():
        for named, chance in enumerate(chances_of(scene, rows)[0][THROWS:], THROWS):
            band = bisect(_BANDS, chance)
            bands.update({(band, "named"): 1, (band, "expected"): chance, (band, "right"): named == outcome})
    return judge(*simulated(seed, favouring), Pipeline.observe), bands


@click.command()
@click.option("--throws", default=100_000, type=click.IntRange(1), help="About this many.")
@click.option("--seed", default=0, help="The first game's; the next game's is one more.")
@click.option("--favour", multiple=True, type=click.Choice(EVERYTHING), help="Make this habit common. Repeatable.")
@click.option("--workers", default=1, type=click.IntRange(1), help="Processes. The result does not depend on it.")
@click.option("--verbose", "-v", is_flag=True, help="List every failure.")
def main(throws: int, seed: int, favour: tuple[str, ...], workers: int, verbose: bool) -> None:
    """Plays simulated games through the follower and the referee, and counts what they get wrong."""
    total, bands = Tally(), Counter[tuple[int, str]]()
    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        for tally, counts in pool.imap(partial(_follow, favouring=favour), range(seed, seed + throws)):
            total.add(tally)
            bands.update(counts)
            for failure in tally.failures if verbose else ():
                click.echo(failure)
            if total.throws >= throws:
                break
    click.echo(total)
    click.echo("chance given to a throw of some size: moments, mean chance, share that were so")
    for band, (low, high) in enumerate(zip(_BANDS, (*_BANDS[1:], 1), strict=True), 1):
        if named := bands[band, "named"]:
            expected, right = (bands[band, part] / named for part in ("expected", "right"))
            click.echo(f"  {low:.3f} to {high:.3f}: {named:7}  {expected:.4f}  {right:.4f}")
    sys.exit(total.silent > MOST_SILENT * total.throws or total.question_rate >= MOST_QUESTIONS)


if __name__ == "__main__":
    main()
