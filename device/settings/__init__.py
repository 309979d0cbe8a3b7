"""The settings. See docs/settings.md."""
