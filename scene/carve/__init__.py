"""Carving of Blender objects, on the kernel in `geometry.carve`."""

from .api import carve_brush, carve_dent, carve_wedge, slice_plane
from .cut import Cut
from .debris import let_fall
from .fracture import fracture

__all__ = ["Cut", "carve_brush", "carve_dent", "carve_wedge", "fracture", "let_fall", "slice_plane"]
