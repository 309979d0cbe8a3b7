"""Generates pictures of dice and trains the reader's networks on them: `python -m training`."""
