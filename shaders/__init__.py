"""Materials, node groups and viewport overlays."""
