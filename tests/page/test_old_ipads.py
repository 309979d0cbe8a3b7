"""Safari 12 over plain http. There is none to run here, so the sources are searched for what it lacks."""

import re
from pathlib import Path

import esprima
import pytest

STATIC = Path(__file__).parents[2] / "web" / "static"

MISSING_IN_SCRIPTS = re.compile(
    r"""\.(at|replaceAll|replaceChildren|matchAll|findLast|allSettled|showModal|randomUUID|toSorted|hasOwn)\(
    | \b(structuredClone|ResizeObserver|globalThis|queueMicrotask|requestIdleCallback)\b
    | \bAudioContext\b(?!\ \|\|\ window\.webkitAudioContext)
    | navigator\.(wakeLock|serviceWorker|clipboard) | pointer(down|move|up) | h\('dialog
    | \(\?<[=!a-z] | \\p\{ | \bimport\( | \{\s*\.\.\.""",
    re.VERBOSE,
)
MISSING_IN_STYLES = re.compile(
    r"""(?<![\w-])(gap|row-gap|column-gap|inset|aspect-ratio|translate|rotate|scale|(margin|padding)-(inline|block)):
    | :(has|is|where)\( | :focus-visible | \b(clamp|color-mix)\( | \d[dsl]v[hw]\b | @(container|layer) | &""",
    re.VERBOSE,
)


def sources(pattern):
    return pytest.mark.parametrize("path", sorted(STATIC.rglob(pattern)), ids=lambda path: path.name)


@sources("*.js")
def test_a_script_is_es2017_and_uses_nothing_newer(path):
    source = path.read_text(encoding="utf-8")
    esprima.parseModule(source)
    if "'wakeLock' in navigator" in source:  # it asks first
        source = source.replace("navigator.wakeLock", "")
    assert MISSING_IN_SCRIPTS.search(source) is None


@sources("*.css")
def test_a_style_sheet_uses_nothing_newer(path):
    assert MISSING_IN_STYLES.search(path.read_text(encoding="utf-8")) is None


@pytest.mark.parametrize("newer", ["a?.b", "a ?? b", "try {} catch {}", "class A { b = 1; }", "1_000", "a ||= b"])
def test_the_parser_does_refuse_later_syntax(newer):
    with pytest.raises(esprima.Error):
        esprima.parseModule(newer)
