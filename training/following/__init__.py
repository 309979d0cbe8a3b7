"""Trains the follower on simulated games, which are never drawn. docs/following.md explains it."""
