"""Simulated players play seeded games at the virtual tray, and the pipeline's score is held against their own."""
