"""The computer that the tray runs on."""
