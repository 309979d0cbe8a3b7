"""Looking after the tray from its page, with no terminal. See docs/care.md."""
