"""Turns what the follower sees, and what people press, into moves, hints and questions."""
