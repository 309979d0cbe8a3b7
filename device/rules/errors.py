"""The two ways the rules say no. Each carries a sentence for a player, and leaves the game as it was."""

import json

# Enough of a bad value to recognise it, without echoing a whole request.
LONGEST_QUOTE = 40


class BadInput(ValueError):  # noqa: N818
    """Something that could never be a name, a house rule or a move."""


class IllegalMove(Exception):  # noqa: N818
    """A well-formed move that the rules forbid just now."""


def quote(value: object) -> str:
    """A short, printable stand-in for a refused value, spelt as in JSON."""
    if isinstance(value, list | tuple):
        return "a list"
    if not isinstance(value, str | int | float | None):
        return "an object"
    if isinstance(value, int) and abs(value) >= 10**LONGEST_QUOTE:
        return "a huge number"
    text = json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
