"""Shows the table, the logbook and the tray to the web layer, and carries its commands back. See docs/api.md."""
