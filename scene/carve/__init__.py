"""Carving of Blender objects, on the kernel in `geometry.carve`."""

from .api import carve_brush, carve_dent, carve_wedge, slice_plane
from .cut import Cut
from .fracture import fracture
from .rigid import let_fall, make_rigid
from .sessions import carving

__all__ = [
    "Cut",
    "carve_brush",
    "carve_dent",
    "carve_wedge",
    "carving",
    "fracture",
    "let_fall",
    "make_rigid",
    "slice_plane",
]
