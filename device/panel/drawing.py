"""Draws a page on 128 by 64 pixels, in GNU Unifont: one size, and every script."""

import unicodedata
from functools import cache
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont

from device.panel.pages import ROWS, Page

WIDTH, HEIGHT = 128, 64
_ROW = HEIGHT // ROWS
_BASELINE = 14
_GAP = 4


def draw(page: Page) -> Image.Image:
    """Raises OSError if the font is not installed."""
    picture = Image.new("1", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, WIDTH, _ROW - 1), fill=1)
    for number, row in enumerate(page):
        y, ink = number * _ROW + _BASELINE, 1 if number else 0
        figure_at = WIDTH - _width(row.figure)
        for x, text in ((0.0, _shortened(row.text, figure_at - (_GAP if row.figure else 0))), (figure_at, row.figure)):
            for run, font in _runs(text):
                pen.text((x, y), run, ink, font, anchor="ls")
                x += font.getlength(run)
    return picture


def _shortened(text: str, room: float) -> str:
    shown = text = unicodedata.normalize("NFC", text)
    while text and _width(shown) > room:
        text = text[:-1]
        shown = f"{text}…"
    return shown


def _width(text: str) -> float:
    return sum(font.getlength(run) for run, font in _runs(text))


def _runs(text: str) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """Emoji, and all else past the first 65,536 characters, are in a second file."""
    return [("".join(run), _font(upper)) for upper, run in groupby(text, lambda character: character > "\uffff")]


@cache
def _font(upper: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype("unifont_upper.otf" if upper else "unifont.otf", _ROW)
