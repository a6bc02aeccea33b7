"""The look's schema, as `scene.stonewright_look`.

The hour is not in it. It is a plain property of the look's world, so that its keyframes play where
the extension is not installed.
"""

import json
from collections.abc import Mapping
from functools import partial
from math import radians
from typing import Any

import bpy

from ...geometry.clouds.march import Clouds
from ...geometry.core.palette import Color
from .schema import Items, Schema, Versioned, field, hidden
from .updates import Signal

_OUTLINE_ITEMS = [
    ("OFF", "Off", "No lines", 0),
    ("ON", "On", "Thin lines over the picture", 1),
    ("ONLY", "Only", "An ink drawing on paper", 2),
]
_VALUE_FIELDS = {bool: "switch", float: "number", str: "choice"}

light_changed: Signal["LookSettings"] = Signal()
clouds_changed: Signal["LookSettings"] = Signal()
sky_image_changed: Signal["LookSettings"] = Signal()
lines_changed: Signal["LookSettings"] = Signal()

_light = partial(field, update=light_changed)
_line = partial(field, update=lines_changed)
_color = partial(_line, subtype="COLOR", min=0, max=1)


def _factor(name: str, description: str, default: float, **options: Any) -> Any:
    options = {"min": 0, "max": 1, "update": clouds_changed, **options}
    return field(name, description, subtype="FACTOR", default=default, **options)


class UserValue(Schema):
    """What the setting `name` was before the look changed it. Only the field of its type is set."""

    switch: bool = hidden()
    number: float = hidden()
    choice: str = hidden()

    def read(self) -> bool | float | str:
        return getattr(self, next(filter(self.is_property_set, _VALUE_FIELDS.values())))


class HiddenSun(Versioned):
    """The visibility that a user's sun, or the default lamp, had before the look hid it."""

    STORED_AS = bpy.types.Object, "stonewright_hidden_sun"

    hide_viewport: bool = hidden()
    hide_render: bool = hidden()


class LookSettings(Versioned):
    """Changing a field that the sidebar shows takes effect at once."""

    STORED_AS = bpy.types.Scene, "stonewright_look"

    world: bpy.types.World | None = hidden()
    sun: bpy.types.Object | None = hidden()
    camera: bpy.types.Object | None = hidden()
    camera_follows: bool = hidden()  # whether Generate Town aims `camera` again
    turntable: bpy.types.Object | None = hidden()
    outline_group: bpy.types.NodeTree | None = hidden()
    user_world: bpy.types.World | None = hidden()
    user_compositor: bpy.types.NodeTree | None = hidden()
    user_values: Items[UserValue] = hidden()  # empty unless the look is applied
    borrowed: str = hidden(  # the same as JSON, which is how scripts for 0.1 know it
        get=lambda self: json.dumps(self.read_user_values()) if self.user_values else "",
        set=lambda self, text: self.write_user_values(json.loads(text or "{}")),
    )

    sun_turn: float = _light(
        "Sun Direction",
        "Turn the sun's whole path about the scene",
        subtype="ANGLE",
        default=radians(-45),
        step=100,
        precision=0,
    )
    sky_image: bpy.types.Image | None = field(
        "Sky Image",
        "Your own sky, however small: the horizon at its foot, the zenith on top",
        update=sky_image_changed,
    )
    haze_amount: float = _factor(
        "Haze", "How much distant land and trees fade into the sky", 0.3, update=light_changed
    )
    cloud_coverage: float = _factor(
        "Coverage", "From a clear sky to an overcast one", Clouds.coverage
    )
    cloud_height: float = _factor(
        "Height", "From banks on the horizon to a high layer", Clouds.height
    )
    cloud_size: float = _factor("Size", "How large the puffs are", Clouds.size, min=0.6, max=2)
    cloud_softness: float = _factor("Softness", "From crisp edges to misty ones", Clouds.softness)
    cloud_seed: int = field("Seed", "Other clouds", update=clouds_changed)
    wind: float = _light(
        "Wind",
        "How far the clouds drift round the scene in a second of the animation",
        subtype="ANGLE",
        default=radians(0.4),
        soft_min=radians(-10),
        soft_max=radians(10),
        step=10,
    )
    outlines: str = _line(
        "Outlines", "Ink lines along edges and silhouettes", items=_OUTLINE_ITEMS, default="ON"
    )
    line_width: float = _line(
        "Width",
        "In pixels of a picture 1920 wide. Other sizes get lines to scale",
        default=1.6,
        min=0.1,
        max=12,
        soft_max=5,
    )
    line_color: Color = _color(
        "Color", "The ink. It tints the color that lies under a line", default=(0.16, 0.09, 0.15)
    )
    paper_color: Color = _color("Paper", "The paper of an ink drawing", default=(0.93, 0.89, 0.8))
    line_fade: float = _line(
        "Fade",
        "The distance at which lines are half as strong",
        subtype="DISTANCE",
        default=800,
        min=0.01,
        step=1000,
        precision=0,
    )
    vignette: float = _factor(
        "Vignette", "How much the picture's corners darken", 0.45, update=lines_changed
    )

    def read_clouds(self, coverage: float | None = None) -> Clouds:
        """The clouds as they are, or as they would be with another coverage."""
        coverage = self.cloud_coverage if coverage is None else coverage
        factors = coverage, self.cloud_height, self.cloud_size, self.cloud_softness
        coverage, height, size, softness = (round(factor, 4) for factor in factors)
        return Clouds(coverage, height, size, softness, self.cloud_seed)

    def read_user_values(self) -> dict[str, bool | float | str]:
        return {each.name: each.read() for each in self.user_values}

    def write_user_values(self, values: Mapping[str, bool | float | str]) -> None:
        self.user_values.clear()
        for name, value in values.items():
            item = self.user_values.add()
            item.name = name
            setattr(item, _VALUE_FIELDS[type(value)], value)
