"""The virtual tray with every habit and room, for the tests and the soak. See docs/virtual-tray.md."""
