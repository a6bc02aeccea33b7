"""Operators that make a terrain, lay its road and plant its forest."""
