"""The soak: `python -m benchmarks.soak`. Exits with 1 if the tray broke a promise."""

import multiprocessing
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import click
import cv2

from benchmarks.soak.counts import Tally
from benchmarks.soak.game import play_game
from benchmarks.soak.players import EVERYTHING

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--throws", default=6000, type=click.IntRange(1), help="Play whole games until there are this many.")
@click.option("--seed", default=3000, help="The first game's; the next game's is one more.")
@click.option("--game", "games", multiple=True, type=int, help="Play only the game with this seed. Repeatable.")
@click.option("--workers", default=1, type=click.IntRange(1), help="Processes. The result does not depend on it.")
@click.option("--only", multiple=True, type=click.Choice(EVERYTHING), help="Only this habit. Repeatable.")
@click.option("--sheets", type=_FOLDER, help="Save a contact sheet of the seconds before each failure here.")
@click.option("--films", type=_FOLDER, help="Save each game's film here.")
@click.option("--cache", type=_FOLDER, help="Keep the detections here, and use what is there already.")
@click.option("--verbose", "-v", is_flag=True, help="Tell all that the players do.")
def main(
    throws: int,
    seed: int,
    games: tuple[int, ...],
    workers: int,
    only: tuple[str, ...],
    sheets: Path | None,
    films: Path | None,
    cache: Path | None,
    verbose: bool,
) -> None:
    """Plays seeded games at the virtual tray through the whole pipeline, and counts what it gets wrong."""
    cv2.setNumThreads(1)
    play = partial(play_game, habits=only or EVERYTHING, sheets=sheets, films=films, cache=cache, verbose=verbose)
    seeds, total = iter(games) if games else count(seed), Tally()
    for tally in map(play, seeds) if workers == 1 else _in_parallel(play, seeds, workers):
        total.add(tally)
        for failure in tally.failures:
            click.echo(failure)
        if not games and (total.throws >= throws or not tally.throws):
            break
    click.echo(total)
    sys.exit(0 if total.passed else 1)


def _in_parallel(play: Callable[[int], Tally], seeds: Iterator[int], workers: int) -> Iterator[Tally]:
    """In order. `Pool.imap` would swallow endless seeds whole."""
    with multiprocessing.get_context("spawn").Pool(workers, cv2.setNumThreads, (1,)) as pool:
        ahead = deque(pool.apply_async(play, (seed,)) for _, seed in zip(range(2 * workers), seeds, strict=False))
        while ahead:
            yield ahead.popleft().get()
            if (seed := next(seeds, None)) is not None:
                ahead.append(pool.apply_async(play, (seed,)))


if __name__ == "__main__":
    main()
