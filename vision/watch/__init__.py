"""Follows a tray through time: when the dice stop, and which of them are new."""

from vision.watch.events import Activity, Arrival, Lying, Rest
from vision.watch.tracker import distance
from vision.watch.watcher import Read, Watcher

__all__ = ["Activity", "Arrival", "Lying", "Read", "Rest", "Watcher", "distance"]
