"""The lights, buttons and buzzer on the tray."""
