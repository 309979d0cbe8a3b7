"""Players' names: what is allowed, and when two spellings are one player."""

import unicodedata

from device.rules.errors import BadInput, quote

LONGEST_NAME = 24

# Controls, lone surrogates, and line and paragraph breaks.
_REFUSED = {"Cc", "Cs", "Zl", "Zp"}
# Joiners and spaces: fine inside a name (emoji and Persian need joiners), but not a name by themselves.
_INVISIBLE = {"Cf", "Zs"}


def clean_name(name: object) -> str:
    """The name as typed, without outer spaces. An accented letter counts as one character however it is encoded."""
    if not isinstance(name, str):
        raise BadInput(f"A player's name must be text, not {quote(name)}.")
    name = name.strip()
    if not 1 <= len(unicodedata.normalize("NFC", name)) <= LONGEST_NAME:
        raise BadInput(f"A name has 1 to {LONGEST_NAME} characters, so {quote(name)} will not do.")
    categories = {unicodedata.category(character) for character in name}
    if categories & _REFUSED:
        raise BadInput(f"A name cannot hold control characters or broken text, as {quote(name)} does.")
    if categories <= _INVISIBLE:
        raise BadInput("A name needs at least one character that can be seen.")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, outer spaces or Unicode encoding."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name.strip()).casefold())
