"""Measures what the docs publish. `make bench` runs them all."""
