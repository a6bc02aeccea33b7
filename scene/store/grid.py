"""What the grid debug view shows. The sidebar and the keys both change it; no file stores it."""

import bpy

from .schema import Schema, Signal, field

view_changed: Signal["GridViewSettings"] = Signal()


class GridViewSettings(Schema):
    STORED_AS = bpy.types.WindowManager, "stonewright_grid_view"

    progress: float = field(
        "Progress",
        "How far the making of the grid has come",
        subtype="FACTOR",
        min=0,
        max=1,
        update=view_changed,
    )
    playing: bool = field("Play", "Play the stages from here to the end", update=view_changed)
    deformation: bool = field(
        "Deformation",
        "Shade triangles red where their area is off, and green where an angle is sharp",
        default=True,
        update=view_changed,
    )
    marching: bool = field(
        "Marching Triangles",
        "Mark vertices by Perlin noise, and draw the line between them",
        update=view_changed,
    )
    shells: bool = field(
        "Picking Shells", "Outline the area in which a click picks each vertex", update=view_changed
    )
