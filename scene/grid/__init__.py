"""Grids from whatever outline the user has."""
