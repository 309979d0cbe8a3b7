"""Watches a tray through time, and reports what it measured each time that the dice stop. It decides nothing."""

from vision.watch.evidence import Activity, Arrival, Lying, Rest, distance
from vision.watch.watcher import Read, Watcher

__all__ = ["Activity", "Arrival", "Lying", "Read", "Rest", "Watcher", "distance"]
