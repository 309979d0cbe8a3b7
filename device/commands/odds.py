"""`cargotray odds`: the exact odds of a turn under any house rules."""

import json
from collections.abc import Iterator
from itertools import combinations_with_replacement

import click

from device.commands._options import rules_option
from device.rules.house import FACES, THROWS, HouseRules
from device.rules.odds import STAND, THROW, Plan, Position, TurnRules, plan_for_points, plan_to_beat

_COLUMN = 30


@click.command()
@rules_option
@click.option("--json", "as_json", is_flag=True, help='Print only {"qualify", "mean"}.')
def odds(rules: HouseRules, as_json: bool) -> None:
    """Show the exact odds of a turn, and when to stand."""
    turn = TurnRules.of(rules)
    qualify, mean = plan_to_beat(turn, 0).value(Position(), THROWS), plan_for_points(turn).value(Position(), THROWS)
    if as_json:
        click.echo(json.dumps({"qualify": qualify, "mean": mean}))
        return
    heading = [f"Chance of a full crew: {qualify:.2%}", f"Mean score with best play: {mean:.3f}"]
    click.echo("\n".join(line.rstrip() for line in [*heading, "", *_stand_or_throw(rules), "", *_to_beat(turn)]))


def _stand_or_throw(rules: HouseRules) -> Iterator[str]:
    plan, lefts = plan_for_points(TurnRules.of(rules)), range(THROWS - 1, 0, -1)
    yield "For the best mean score (the means of standing / of throwing):"
    yield "Cargo  " + "".join(f"{left} throw{'s' * (left > 1)} left".ljust(_COLUMN) for left in lefts)
    # Unless one die may be kept, only the sum matters.
    rows = {
        "+".join(map(str, reversed(cargo))) if rules.may_shift else str(sum(cargo)): Position(len(rules.roles), cargo)
        for cargo in sorted(combinations_with_replacement(FACES, rules.cargo_dice), key=sum)
    }
    for name, position in rows.items():
        yield f"{name:>5}  " + "".join(_verdict(plan, position, left).ljust(_COLUMN) for left in lefts)


def _verdict(plan: Plan, position: Position, left: int) -> str:
    worths = {choice: round(plan.worth(position, left, choice), 9) for choice in plan.choices(position, left)}
    standing = worths.pop(STAND)
    way = max(worths, key=worths.__getitem__)
    throw = "throw" if way == THROW else f"keep {way.keep}"
    word = "either" if standing == worths[way] else "stand" if standing > worths[way] else throw
    return f"{word:<7}{standing:>3.0f} / {worths[way]:.2f}"


def _to_beat(rules: TurnRules) -> Iterator[str]:
    chances: list[float] = []
    while chance := plan_to_beat(rules, len(chances) + 1).value(Position(), THROWS):
        chances.append(chance)
    yield "A whole turn played only to beat a score:"
    yield "Score  Chance"
    yield from (f"{mark:>5}  {chance:6.2%}" for mark, chance in enumerate(chances, 1))
