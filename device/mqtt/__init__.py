"""Tells an MQTT broker what happens at the table. See docs/mqtt.md."""
