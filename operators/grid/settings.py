"""What the debug view shows. The sidebar and the keys both change it; no file stores it."""

from typing import TYPE_CHECKING, Any

import bpy

from ...shaders.overlay import redraw_viewports


def _redraw(_settings: Any, _context: bpy.types.Context) -> None:
    redraw_viewports()


def _switch(name: str, description: str, *, default: bool = False) -> Any:
    return bpy.props.BoolProperty(
        name=name, description=description, default=default, update=_redraw
    )


class GridViewSettings(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        progress: float
        playing: bool
        deformation: bool
        marching: bool
        shells: bool
    else:
        progress: bpy.props.FloatProperty(
            name="Progress",
            description="How far the making of the grid has come",
            subtype="FACTOR",
            min=0.0,
            max=1.0,
            update=_redraw,
        )
        playing: _switch("Play", "Play the stages from here to the end")
        deformation: _switch(
            "Deformation",
            "Shade triangles red where their area is off, and green where an angle is sharp",
            default=True,
        )
        marching: _switch(
            "Marching Triangles", "Mark vertices by Perlin noise, and draw the line between them"
        )
        shells: _switch("Picking Shells", "Outline the area in which a click picks each vertex")


def settings_of(context: bpy.types.Context) -> GridViewSettings:
    manager: Any = context.window_manager
    return manager.stonewright_grid_view


def register() -> None:
    manager: Any = bpy.types.WindowManager
    pointer: Any = bpy.props.PointerProperty
    manager.stonewright_grid_view = pointer(type=GridViewSettings)


def unregister() -> None:
    manager: Any = bpy.types.WindowManager
    del manager.stonewright_grid_view


CLASSES = (GridViewSettings,)
