"""The one owner of the game, and its journal on disk."""
