"""Apply Look, Remove Look, the presets, Frame Camera and Turntable."""

from collections.abc import Callable
from math import radians
from typing import Any, ClassVar

import bpy

from ...scene.look import Look, apply_look, has_look, remove_look
from ...scene.look.api import PRESETS
from ...scene.look.camera import LENS, TILT, TURN_SECONDS
from ...scene.store.schema import field
from ..common.base import Operator, Result

_PRESET_ITEMS = [(name, name.title(), preset.description) for name, preset in PRESETS.items()]


class STONEWRIGHT_OT_apply_look(Operator):
    """Give the scene a sky, a sun, clouds and outlines. Remove Look brings your own back"""

    bl_label = "Apply Look"
    is_slow = True

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return None if context.scene.is_editable else "The scene is linked. Make it local first"

    def run(self, context: Any) -> None:
        apply_look(context.scene)
        if self.options.is_invoke and _in_viewport(context):
            shading = context.space_data.shading
            if shading.type != "RENDERED":
                shading.type = "MATERIAL"


class _LookOperator(Operator):
    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        if not has_look(context.scene):
            return "Press Apply Look first"
        return STONEWRIGHT_OT_apply_look.disabled_reason(context)


class STONEWRIGHT_OT_remove_look(_LookOperator):
    """Bring back the scene's own world, suns, compositor and color settings"""

    bl_label = "Remove Look"

    def run(self, context: bpy.types.Context) -> None:
        remove_look(context.scene)


class STONEWRIGHT_OT_look_preset(_LookOperator):
    """Set the hour, the clouds and the outlines at once"""

    bl_label = "Look Preset"

    preset: str = field("Preset", "The mood of the picture", items=_PRESET_ITEMS)

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return PRESETS[properties.preset].description

    def run(self, context: bpy.types.Context) -> None:
        Look(context.scene).use_preset(self.preset)


class _CameraOperator(_LookOperator):
    """The camera shows the selection, or everything, from the side that the viewport looks from."""

    add_camera: ClassVar[Callable[..., object]]  # the method of `Look` that the fields are given to

    bearing: float = field("Direction", "Which side it looks from", subtype="ANGLE", step=100)
    tilt: float = field(
        "Tilt",
        "How steeply it looks down. Low angles show the sky",
        subtype="ANGLE",
        default=TILT,
        min=radians(-89),
        max=radians(89),
        step=100,
    )
    lens: float = field(
        "Lens",
        "A long lens makes a toy of the scene, and a short one shows more sky",
        unit="CAMERA",
        default=LENS,
        min=10,
        max=500,
        step=100,
    )
    selected: bool = field("Selected Only", "Leave out whatever is not selected")

    def invoke(self, context: Any, event: bpy.types.Event) -> Result:
        if _in_viewport(context):
            self.bearing = context.space_data.region_3d.view_matrix.inverted().to_euler().z
        return self.execute(context)

    def run(self, context: Any) -> None:
        objects = context.selected_objects if self.selected else None
        self.add_camera(Look(context.scene), objects, **self.as_keywords(ignore=("selected",)))
        if _in_viewport(context):
            context.space_data.region_3d.view_perspective = "CAMERA"


class STONEWRIGHT_OT_frame_camera(_CameraOperator):
    """Aim a camera so that the scene just fills the picture"""

    bl_label = "Frame Camera"
    add_camera = staticmethod(Look.frame_camera)


class STONEWRIGHT_OT_turntable(_CameraOperator):
    """Send a camera once round the scene, as a loop, and set the frame range to fit"""

    bl_label = "Turntable"
    add_camera = staticmethod(Look.turntable)

    seconds: float = field("Seconds", "How long a turn takes", default=TURN_SECONDS, min=1, max=600)


def _in_viewport(context: bpy.types.Context) -> bool:
    return context.space_data is not None and context.space_data.type == "VIEW_3D"
