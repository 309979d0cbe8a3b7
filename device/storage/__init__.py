"""The journal, its checks and its backups. All SQL is here."""

from device.storage.archive import restore_backup, write_backup

__all__ = ["restore_backup", "write_backup"]
