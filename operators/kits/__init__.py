"""Buttons for the artist's own kit."""
