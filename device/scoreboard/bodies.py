"""Checks a request's body against the arguments of the function that it is for."""

import inspect
from collections.abc import Callable
from itertools import combinations, pairwise
from typing import Any, Literal

from voluptuous import All, Coerce, ExactSequence, In, Invalid, Length, Msg, Optional, Range, Required, Schema, truth

from device.live.tray_outline import Corners
from device.rules.errors import BadInput, quote
from device.rules.house import HouseRules
from web.api import Code, Json, RefusalError

MOST_CORNERS = 64
_LARGEST_NUMBER = 2**53 - 1  # what a browser can count to

Version = int | None
Button = Literal["stand", "undo"]

_FRACTION = All(truth(lambda value: type(value) in (int, float)), Range(0, 1), Coerce(float))
_WHOLE = Msg(All(truth(lambda value: type(value) is int), Range(-_LARGEST_NUMBER, _LARGEST_NUMBER)), "a whole number")
# An argument with any other annotation is left to the rules, which word their refusals better.
_CHECKS: dict[object, object] = {
    bool: Msg(bool, "true or false"),
    bool | None: Msg(bool, "true or false"),
    str: Msg(str, "text"),
    int: _WHOLE,
    Version: _WHOLE,
    Button: Msg(In(("stand", "undo")), "stand or undo"),
    Corners | None: Msg(
        All([All(ExactSequence([_FRACTION, _FRACTION]), Coerce(tuple))], Length(3, MOST_CORNERS)),
        f"3 to {MOST_CORNERS} pairs of numbers from 0 to 1, such as [0.2, 0.1]",
    ),
}
_RULE_NAMES = {
    "order": "The order of the crew",
    "chips": "The number of chips",
    "ties": "The rule for ties",
    "starter": "The rule for who starts",
    "next_starter": "The rule for who starts the next round",
    "first_sets_limit": "The rule that the first player sets the limit",
    "finish_round": "The rule to finish the round",
}


def call_with_body(write: Callable[..., object], body: Json) -> None:
    """A function that takes no `version` means the same however the game has moved on."""
    keys, schema = _schema(write)
    names = dict.fromkeys([*keys, "version"])
    if unknown := [key for key in body if key not in names]:
        raise BadInput(f"This request has no {quote(unknown[0])}. It takes: {', '.join(names)}.")
    try:
        arguments = schema({key: value for key, value in body.items() if key in keys and value is not None})
    except Invalid as error:
        key = str(error.path[0])
        if (value := body.get(key)) is None:
            raise BadInput(f'This request needs "{key}".') from None
        shown = "" if key == "corners" else f", not {quote(value)}"
        raise BadInput(f'"{key}" must be {error.msg}{shown}.') from None
    write(**arguments)


def _schema(write: Callable[..., object]) -> tuple[list[str], Schema]:
    """A `source` is not the sender's to choose."""
    keys = {key: each for key, each in inspect.signature(write).parameters.items() if key != "source"}
    checks = {
        (Required if each.default is each.empty else Optional)(key): _CHECKS.get(each.annotation, object)
        for key, each in keys.items()
    }
    return list(keys), Schema(checks)


def house_rules(given: Any) -> HouseRules:
    """A bad value is refused under the rule's everyday name, with its key in `rule` for a program."""
    for key in HouseRules().to_json() if isinstance(given, dict) else ():
        try:
            HouseRules.parse({key: given[key]} if key in given else {})
        except BadInput as error:
            name, allowed = _RULE_NAMES.get(key, f"The {key}"), str(error).partition(" must be ")[2]
            raise RefusalError(Code.BAD_INPUT, f"{name.replace('_', ' ')} must be {allowed}", rule=key) from error
    return HouseRules.parse({} if given is None else given)


def sides_cross(corners: Corners) -> bool:
    def is_left(start: tuple[float, float], end: tuple[float, float], point: tuple[float, float]) -> bool:
        return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0]) > 1e-12

    sides = [(start, end) for start, end in pairwise([*corners, corners[0]]) if start != end]
    return any(
        is_left(a, b, c) != is_left(a, b, d) and is_left(c, d, a) != is_left(c, d, b)
        for (first, (a, b)), (second, (c, d)) in combinations(enumerate(sides), 2)
        if 1 < second - first < len(sides) - 1
    )
