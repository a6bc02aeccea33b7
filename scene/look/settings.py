"""The look's properties, as `scene.stonewright_look`. Changing one takes effect at once.

The hour is not among them. It is a plain property of the look's world, so that its keyframes play
where the extension is not installed.
"""

from math import radians
from typing import Any

import bpy
from bpy.props import (
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...geometry.clouds.march import Clouds
from . import cloud_bake, compositing, lighting
from .api import has_look, own_look

STILL: Any = set()  # no keyframes: they would do nothing without the extension

OUTLINE_ITEMS = [
    ("OFF", "Off", "No lines", 0),
    ("ON", "On", "Thin lines over the picture", 1),
    ("ONLY", "Only", "An ink drawing on paper", 2),
]


def _relight(settings: Any, _context: bpy.types.Context) -> None:
    if has_look(settings.id_data):
        own_look(settings.id_data)
        lighting.follow_settings(settings)


def _reshape_clouds(settings: Any, context: bpy.types.Context) -> None:
    _relight(settings, context)
    cloud_bake.bake_soon()


def _redraw_sky(settings: Any, context: bpy.types.Context) -> None:
    _relight(settings, context)
    if has_look(settings.id_data):
        cloud_bake.redraw_sky(settings)


def _cloud_factor(name: str, description: str, limits: tuple[float, float] = (0, 1)) -> Any:
    return FloatProperty(
        name=name,
        description=description,
        subtype="FACTOR",
        default=getattr(Clouds, name.lower()),
        min=limits[0],
        max=limits[1],
        precision=2,
        options=STILL,
        update=_reshape_clouds,
    )


def _redraw_lines(settings: Any, _context: bpy.types.Context) -> None:
    own_look(settings.id_data)
    compositing.update(settings.id_data)


def _line_color(name: str, description: str, default: tuple[float, ...]) -> Any:
    return FloatVectorProperty(
        name=name,
        description=description,
        subtype="COLOR",
        min=0,
        max=1,
        default=default,
        options=STILL,
        update=_redraw_lines,
    )


class LookSettings(bpy.types.PropertyGroup):
    __annotations__ = {
        "format_version": IntProperty(options={"HIDDEN"}),
        "world": PointerProperty(type=bpy.types.World, options={"HIDDEN"}),
        "sun": PointerProperty(type=bpy.types.Object, options={"HIDDEN"}),
        "camera": PointerProperty(type=bpy.types.Object, options={"HIDDEN"}),
        "turntable": PointerProperty(type=bpy.types.Object, options={"HIDDEN"}),
        "outline_group": PointerProperty(type=bpy.types.NodeTree, options={"HIDDEN"}),
        "user_world": PointerProperty(type=bpy.types.World, options={"HIDDEN"}),
        "user_compositor": PointerProperty(type=bpy.types.NodeTree, options={"HIDDEN"}),
        "borrowed": StringProperty(options={"HIDDEN"}),
        "sun_turn": FloatProperty(
            name="Sun Direction",
            description="Turn the sun's whole path about the scene",
            subtype="ANGLE",
            default=radians(-45),
            step=100,
            precision=0,
            options=STILL,
            update=_relight,
        ),
        "sky_image": PointerProperty(
            name="Sky Image",
            description="Your own sky, however small: the horizon at its foot, the zenith on top",
            type=bpy.types.Image,
            update=_redraw_sky,
        ),
        "haze_amount": FloatProperty(
            name="Haze",
            description="How much distant land and trees fade into the sky",
            subtype="FACTOR",
            default=0.3,
            min=0,
            max=1,
            options=STILL,
            update=_relight,
        ),
        "cloud_coverage": _cloud_factor("Coverage", "From a clear sky to an overcast one"),
        "cloud_height": _cloud_factor("Height", "From banks on the horizon to a high layer"),
        "cloud_size": _cloud_factor("Size", "How large the puffs are", (0.6, 2)),
        "cloud_softness": _cloud_factor("Softness", "From crisp edges to misty ones"),
        "cloud_seed": IntProperty(
            name="Seed", description="Other clouds", options=STILL, update=_reshape_clouds
        ),
        "wind": FloatProperty(
            name="Wind",
            description="How far the clouds drift round the scene in a second of the animation",
            subtype="ANGLE",
            default=radians(0.4),
            soft_min=radians(-10),
            soft_max=radians(10),
            step=10,
            options=STILL,
            update=_relight,
        ),
        "outlines": EnumProperty(
            name="Outlines",
            description="Ink lines along edges and silhouettes",
            items=OUTLINE_ITEMS,
            default="ON",
            options=STILL,
            update=_redraw_lines,
        ),
        "line_width": FloatProperty(
            name="Width",
            description="In pixels of a picture 1920 wide. Other sizes get lines to scale",
            default=1.6,
            min=0.1,
            max=12,
            soft_max=5,
            options=STILL,
            update=_redraw_lines,
        ),
        "line_color": _line_color(
            "Color", "The ink. It tints the color that lies under a line", (0.16, 0.09, 0.15)
        ),
        "paper_color": _line_color("Paper", "The paper of an ink drawing", (0.93, 0.89, 0.8)),
        "line_fade": FloatProperty(
            name="Fade",
            description="The distance at which lines are half as strong",
            subtype="DISTANCE",
            default=800,
            min=0.01,
            step=1000,
            precision=0,
            options=STILL,
            update=_redraw_lines,
        ),
        "vignette": FloatProperty(
            name="Vignette",
            description="How much the picture's corners darken",
            subtype="FACTOR",
            default=0.45,
            min=0,
            max=1,
            options=STILL,
            update=_redraw_lines,
        ),
    }


@bpy.app.handlers.persistent
def _bake_after_undo(*_: object) -> None:
    cloud_bake.bake_soon()


@bpy.app.handlers.persistent
def _bake_before_saving(*_: object) -> None:
    cloud_bake.bake_all()


CLASSES = (LookSettings,)
_HANDLERS = (
    (bpy.app.handlers.undo_post, _bake_after_undo),
    (bpy.app.handlers.redo_post, _bake_after_undo),
    (bpy.app.handlers.save_pre, _bake_before_saving),
)


def register() -> None:
    bpy.types.Scene.stonewright_look = PointerProperty(type=LookSettings)  # type: ignore[attr-defined]
    for handlers, handler in _HANDLERS:
        handlers.append(handler)


def unregister() -> None:
    cloud_bake.cancel_bake()
    for handlers, handler in _HANDLERS:
        handlers.remove(handler)
    del bpy.types.Scene.stonewright_look  # type: ignore[attr-defined]
