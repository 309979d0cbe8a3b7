"""Generates pictures of dice and trains the reader's two networks on them: `python -m training`."""
