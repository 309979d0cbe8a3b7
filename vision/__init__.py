"""Frames in, dice out. Knows nothing of the game."""
