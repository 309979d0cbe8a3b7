"""The running tray: frames waiting their turn, the outline, the status and the pictures that people see."""
