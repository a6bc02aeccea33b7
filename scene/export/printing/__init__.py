"""Prints: everything as one closed solid, as a printer's slicer wants it."""

from .whole import print_of

__all__ = ["print_of"]
