"""One game of the soak. Worker processes import it, which they cannot do from `__main__`."""

from collections.abc import Collection
from pathlib import Path

import click

from benchmarks.soak.cache import cached_game
from benchmarks.soak.contact_sheets import save_film, save_sheet
from benchmarks.soak.counts import Tally
from benchmarks.soak.judge import judge
from benchmarks.soak.players import film
from device.pipeline import Pipeline


def play_game(
    seed: int, *, habits: Collection[str], sheets: Path | None, films: Path | None, cache: Path | None, verbose: bool
) -> Tally:
    if cache:
        return judge(*cached_game(seed, habits, cache), Pipeline.observe)
    filmed = film(seed, habits=habits)
    if verbose:
        click.echo("\n".join(f"{t:7.2f} {words}" for t, words in filmed.truth.story))
    if films:
        save_film(filmed, films)
    tally = judge(filmed.truth, filmed.frames())
    if sheets:
        for failure in tally.failures:
            save_sheet(filmed, failure, sheets)
    return tally
