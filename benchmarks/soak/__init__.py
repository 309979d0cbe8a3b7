"""Seeded games at the virtual tray: `players.film` scripts and films one, and `judge.judge` counts the faults."""
