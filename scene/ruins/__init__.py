"""Ruins of towns and houses."""
