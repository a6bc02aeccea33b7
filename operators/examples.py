"""The button that builds an example in a scene of its own."""

from math import sqrt
from typing import Any

import bpy

from ..demos import DEMOS, rendering
from ..geometry.core.steps import Steps
from ..scene.common.ownership import deleted_on_failure
from ..scene.common.progress import run_steps
from ..scene.store.schema import field
from .building.tool import configure_viewport
from .common.base import Operator
from .common.viewport import in_viewport

# By their names in DEMOS: the label, the tooltip and the icon.
EXAMPLES: dict[str, tuple[str, str, Any]] = {
    "town": ("Port", "A generated town on an island, to build on", "HOME"),
    "house": ("Street", "A row of wobbly houses on a quay", "MOD_WARP"),
    "statue": ("Statue", "A hare half freed from its marble, to carve further", "SCULPTMODE_HLT"),
    "boss": ("Duel", "A baked fight with the golem. Play the animation", "GHOST_ENABLED"),
    "ride": ("Ride", "A road through wooded mountains. Play the animation", "RNDCURVE"),
    "world": ("World", "A town, houses, a ruin and the golem in one landscape", "WORLD"),
    "hilltown": ("Hill Town", "A walled town on a slope, with streets to walk", "MOD_ARRAY"),
    "shatter": ("Shatter", "A statue bursts under a blow. Play the animation", "MOD_EXPLODE"),
}
_VIEW_RADIUS, _VIEW_UNIT = 300.0, 10.0  # meters; the view clips by them
_ASPECT = 1.5  # a little under the picture's, to clear the header
_LEAST_SHARE = 0.3  # of the viewport's width


class STONEWRIGHT_OT_open_example(Operator):
    """Build an example in a new scene. Yours stays in the top bar's list of scenes"""

    bl_label = "Open Example"
    bl_options = {"UNDO"}
    is_slow = True

    example: str = field(
        "Example",
        "The scene to build",
        items=[(name, *EXAMPLES[name], number) for number, name in enumerate(DEMOS)],
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return f"{EXAMPLES[properties.example][1]}.\nIt takes some seconds to build, in a new scene"

    @classmethod
    def disabled_reason(cls, context: bpy.types.Context) -> str | None:
        return super().disabled_reason(context) if context.window else "An example needs a window"

    def run(self, context: bpy.types.Context) -> None:
        before = run_steps(self._built(context.window))
        scene = context.window.scene
        (scene.render.resolution_x, scene.render.resolution_y), _ = rendering.FINAL
        if in_viewport(context):
            _look_through_camera(context.area)
        self.report({"INFO"}, f'"{before.name}" is still in the list of scenes, at the top right')

    def _built(self, window: bpy.types.Window) -> Steps[bpy.types.Scene]:
        """Build the example in the window, and give the scene that was there before."""
        before = window.scene
        with deleted_on_failure():
            window.scene = bpy.data.scenes.new(f"{EXAMPLES[self.example][0]} Example")
            try:
                yield from DEMOS[self.example].steps()
            except BaseException:
                window.scene = before
                raise
        return before


def _look_through_camera(area: Any) -> None:
    """Show the camera's frame, so that it fills the width between the toolbar and the sidebar."""
    space = area.spaces.active
    configure_viewport(space, _VIEW_RADIUS, _VIEW_UNIT)
    space.overlay.show_relationship_lines = False
    space.use_local_camera = False
    widths = {region.type: region.width for region in area.regions}
    left, right = (widths[side] / area.width for side in ("TOOLS", "UI"))
    share = max(min(1 - left - right, _ASPECT * area.height / area.width), _LEAST_SHARE)
    view = space.region_3d
    view.view_perspective = "CAMERA"
    view.view_camera_zoom = 50 * (2 * sqrt(share) - sqrt(2))  # Blender's scale of zoom
    view.view_camera_offset = (right - left) / (4 * share), 0
