"""Riding the road: live in the viewport, baked to a camera, or rendered to a video."""
