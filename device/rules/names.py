"""Players' names: what is allowed, and when two spellings are one player."""

import re
import unicodedata
from collections.abc import Sequence

from device.rules.errors import BadInput, quote

LONGEST_NAME = 24

# Controls, lone surrogates, and line and paragraph breaks.
_REFUSED = {"Cc", "Cs", "Zl", "Zp"}
# Joiners and spaces: fine inside a name (emoji and Persian need joiners), but not a name by themselves.
_INVISIBLE = {"Cf", "Zs"}
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc\u2032\u00b4`", "'"))
# Joiners change how emoji and joined-up scripts look, but do nothing beside a Latin, Greek or Cyrillic letter.
_UNSEEN = re.compile(
    r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff]"
    r"|(?<![\u0590-\U0010ffff])[\u200c\u200d]+|[\u200c\u200d]+(?![\u0590-\U0010ffff])"
)


def clean_name(name: object) -> str:
    """The name as typed, without outer spaces. An accented letter counts as one character however it is encoded."""
    if not isinstance(name, str):
        raise BadInput(f"A name must be text, not {quote(name)}.")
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


def spelt_as_known(name: str, known: Sequence[str]) -> str:
    """For new input: the known spelling that looks the same as this name, or else the name itself.

    Stored games may hold both spellings as two players, so `name_key` cannot treat them as one.
    """
    name = clean_name(name)
    key, look = name_key(name), _look(name)
    if any(name_key(each) == key for each in known):
        return name
    return next((each for each in known if _look(each) == look), name)


def _look(name: str) -> str:
    return name_key(" ".join(_UNSEEN.sub("", name).translate(_APOSTROPHES).split()))
