"""One picture in, its dice out. See docs/vision.md."""

from vision.reader.search import read as read
