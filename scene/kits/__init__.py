"""The artist's own kits: laid out in a collection, applied as a snapshot, and built with."""

from .api import Kit, give_kit, kit_of
from .in_use import kit_in_use
from .snapshot import kit_kind
from .survey import Problem

__all__ = ["Kit", "Problem", "give_kit", "kit_in_use", "kit_kind", "kit_of"]
