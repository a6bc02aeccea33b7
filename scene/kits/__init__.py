"""The artist's own kits: laid out in a collection, applied as a snapshot, and built with."""

from .api import Kit, kit_of, set_kit
from .in_use import kit_in_use

__all__ = ["Kit", "kit_in_use", "kit_of", "set_kit"]
