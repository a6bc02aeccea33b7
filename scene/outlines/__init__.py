"""Outlines from the user's objects and files."""
