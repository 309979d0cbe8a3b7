"""Follows dice through time: frames become detections, and detections become tracks. It decides nothing."""
