"""The view of a fight: where it starts, how it follows, and what it hides."""

from collections.abc import Callable
from math import pi, radians
from typing import Any

import bpy
from mathutils import Euler, Vector

from ...geometry.boss.duel import Duel
from ...geometry.carve.falling import UP
from ...scene.boss import Boss
from ...scene.boss.animators import heading_of
from ...scene.boss.health import feet_and_height
from ..common.viewport import view_region

# In the order in which they are tried, until no wall or tree is in the way.
TILTS = [radians(degrees) for degrees in (70, 55, 40, 20)]
ASIDES = [radians(degrees) for degrees in (24, -24, 0)]
NEAR = 0.6  # boss heights, within which a ray would meet the boss itself
# In boss heights. The distance is for a 50 mm lens in a wide viewport.
DISTANCE, EYE_LEVEL, WIDE = 2.9, 0.36, 1.6
# The view keeps still, for aiming, while the middle of the fight stays this near.
SLACK, FOLLOW = 0.3, 2.5  # boss heights; a second
HIDDEN_OVERLAYS = (
    "show_bones",
    "show_cursor",
    "show_extras",
    "show_object_origins",
    "show_outline_selected",
    "show_relationship_lines",
    "show_text",
)


def show(context: bpy.types.Context, boss: Boss) -> None:
    """Look at the boss from the front, over the mason's shoulder."""
    region, space = view_region(context), context.space_data
    feet, height = feet_and_height(boss.object)
    view, lens = region.data, getattr(space, "lens", 50.0)
    shape = max(region.width / region.height / WIDE, 1.0)
    view.view_perspective = "PERSP"
    view.view_location = feet + UP * EYE_LEVEL * height
    view.view_distance = DISTANCE * height * shape * lens / 50
    turns = [
        Euler((tilt, 0, heading_of(boss.object) + pi / 2 + aside)).to_quaternion()
        for tilt in TILTS
        for aside in ASIDES
    ]
    clear = (turn for turn in turns if _is_clear(context, view, turn @ UP, NEAR * height))
    view.view_rotation = next(clear, turns[0])


def _is_clear(context: bpy.types.Context, view: Any, to_eye: Vector, near: float) -> bool:
    """Whether nothing stands between the eye and the fight."""
    depsgraph, reach = context.evaluated_depsgraph_get(), max(view.view_distance - near, 0)
    start: Any = view.view_location + to_eye * near
    found: Any = context.scene.ray_cast(depsgraph, start, to_eye, distance=reach)
    return not found[0]


def follow(context: bpy.types.Context, duel: Duel) -> None:
    view = view_region(context).data
    middle = duel.boss.place.lerp(duel.mason.place, 0.22) + UP * EYE_LEVEL * duel.world.height
    way = middle - view.view_location
    if (beyond := way.length - SLACK * duel.world.height) > 0:
        view.view_location += way.normalized() * beyond * min(FOLLOW / duel.world.fps, 1.0)


def steering(context: bpy.types.Context, right: float, forward: float) -> Any:
    """A way on the ground, from one on the screen."""
    across = (view_region(context).data.view_rotation @ Vector((1, 0, 0))).to_2d().to_3d()
    return across * right + UP.cross(across) * forward


def hide_overlays(context: bpy.types.Context) -> Callable[[], None]:
    """Hide the overlays that would be in the way. Returns a call that brings them back."""
    space: Any = context.space_data
    overlay, screen = space.overlay, context.screen
    before = {name: getattr(overlay, name) for name in HIDDEN_OVERLAYS}
    for name in HIDDEN_OVERLAYS:
        setattr(overlay, name, False)

    def restore() -> None:
        if any(each == space for area in screen.areas for each in area.spaces):
            for name, value in before.items():
                setattr(overlay, name, value)

    return restore
