"""The one owner of the game, and its journal on disk."""

from device.storage.data_folder import RECORDINGS, read_games
from device.storage.failures import DamageError, NoSuchThing, StaleVersion, StorageError, WouldDrop
from device.storage.record import Asked, GameRecord, Played, Source
from device.table.snapshot import Change, ChangeKind, Mending, Snapshot
from device.table.table import Table

__all__ = [
    "RECORDINGS",
    "Asked",
    "Change",
    "ChangeKind",
    "DamageError",
    "GameRecord",
    "Mending",
    "NoSuchThing",
    "Played",
    "Snapshot",
    "Source",
    "StaleVersion",
    "StorageError",
    "Table",
    "WouldDrop",
    "read_games",
]
