"""The journal, its checks and its backups. All SQL is here."""
