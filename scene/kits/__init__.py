"""The artist's own kits: laid out in a collection, applied as a snapshot, and built with."""

from .api import Kit, give_kit, kit_of
from .in_use import kit_in_use

__all__ = ["Kit", "give_kit", "kit_in_use", "kit_of"]
