"""What the grid debug view shows. The sidebar and the keys both change it; no file stores it."""

from functools import partial

import bpy

from .schema import Schema, field
from .updates import Signal

view_changed: Signal["GridViewSettings"] = Signal()
_view = partial(field, update=view_changed)


class GridViewSettings(Schema):
    STORED_AS = bpy.types.WindowManager, "stonewright_grid_view"

    progress: float = _view(
        "Progress", "How far the making of the grid has come", subtype="FACTOR", min=0, max=1
    )
    playing: bool = _view("Play", "Play the stages from here to the end")
    deformation: bool = _view(
        "Deformation",
        "Shade triangles red where their area is off, and green where an angle is sharp",
        default=True,
    )
    marching: bool = _view(
        "Marching Triangles", "Mark vertices by Perlin noise, and draw the line between them"
    )
    shells: bool = _view("Picking Shells", "Outline the area in which a click picks each vertex")
