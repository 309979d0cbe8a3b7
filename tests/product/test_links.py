"""Every link and picture in the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("hardware/**/*.md")])


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ +(.+?) *$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    def is_broken(link):
        parts = urlsplit(link)
        if parts.scheme:
            return False
        target = page.parent / unquote(parts.path) if parts.path else page
        return not target.exists() or (target.suffix == ".md" and parts.fragment not in {"", *anchors(target)})

    return list(filter(is_broken, re.findall(r'(?:\]\(|\b(?:src|href)=")([^)"\s]+)', prose(page))))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_heading_or_picture_would_be_noticed(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "# Checking: `doctor`\n[a](#checking-doctor) [b](page.md) [c](https://example.org/x)\n"
        '```\n[d](code.md)\n```\n[e](gone.md) [f](page.md#gone) ![g](gone.png) <img src="gone.jpg">'
    )
    assert broken_links(page) == ["gone.md", "page.md#gone", "gone.png", "gone.jpg"]
