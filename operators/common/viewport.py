"""The way from the mouse to the world: rays, projections, and which events belong to Blender."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

GRAZING = 1e-4  # sine of the angle under which a ray counts as parallel to a plane
GIZMO_MARGIN = 20  # pixels around the navigation gizmo's axes
GIZMO_BUTTONS = (40, 150)  # width and height of the zoom, pan and camera buttons under the axes
NAVIGATION_EVENTS = ("MIDDLEMOUSE", "WHEEL", "TRACKPAD", "MOUSEROTATE", "MOUSESMARTZOOM", "NDOF")
NAVIGATION_OPERATORS = tuple(f"view3d.{op}" for op in ("rotate", "move", "zoom", "dolly", "view_"))


class Ray(NamedTuple):
    """A half-line in world space. `direction` has length one."""

    origin: Vector
    direction: Vector

    def transformed(self, matrix: Matrix) -> "Ray":
        return Ray(matrix @ self.origin, (matrix.to_3x3() @ self.direction).normalized())

    def hit_plane(self, point: Sequence[float], normal: Sequence[float]) -> Vector | None:
        """Where the ray meets a plane, or None if it points past it."""
        unit = Vector(normal).normalized()
        approach = self.direction.dot(unit)
        if abs(approach) < GRAZING:
            return None
        distance = (Vector(point) - self.origin).dot(unit) / approach
        return self.origin + self.direction * distance if distance >= 0 else None


def in_viewport(context: bpy.types.Context) -> bool:
    """Whether an operator was called from a 3D Viewport, rather than a script or another editor."""
    return context.area is not None and context.area.type == "VIEW_3D"


def view_region(context: bpy.types.Context) -> bpy.types.Region:
    """The region that shows the scene, even when called from the sidebar or a menu."""
    if (region := context.region) and region.type == "WINDOW":
        return region
    return next(region for region in reversed(context.area.regions) if region.type == "WINDOW")


def mouse_position(context: bpy.types.Context, event: bpy.types.Event) -> Vector:
    """The mouse in the pixels of `view_region`."""
    region = view_region(context)
    return Vector((event.mouse_x - region.x, event.mouse_y - region.y))


def ray_through(context: bpy.types.Context, pixel: Any) -> Ray:
    """The ray under a pixel of `view_region`, in perspective, orthographic and camera views."""
    region = view_region(context)
    origin = view3d_utils.region_2d_to_origin_3d(region, region.data, pixel)
    return Ray(origin, view3d_utils.region_2d_to_vector_3d(region, region.data, pixel))


def mouse_ray(context: bpy.types.Context, event: bpy.types.Event) -> Ray:
    return ray_through(context, mouse_position(context, event))


def to_screen(context: bpy.types.Context, point: Any) -> Vector | None:
    """The pixel that shows a world point, or None if the point is behind the viewer."""
    region = view_region(context)
    return view3d_utils.location_3d_to_region_2d(region, region.data, point)


def is_over_view(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    """Whether the mouse is over the scene, not over a header, a bar or the navigation gizmo."""
    return _is_clear_of_bars(context, event) and not is_over_gizmo(context, event)


def is_over_gizmo(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    # Blender does not tell a modal operator that a gizmo is highlighted, so this goes by place.
    space: Any = context.space_data
    if not (space.show_gizmo and space.show_gizmo_navigate and _is_clear_of_bars(context, event)):
        return False
    view, preferences = view_region(context), context.preferences
    bars = [region for region in context.area.regions if region.width > 1 and region.height > 1]
    right = min([view.x + view.width] + [bar.x for bar in bars if bar.alignment == "RIGHT"])
    top = min([view.y + view.height] + [bar.y for bar in bars if bar.alignment == "TOP"])
    scale = preferences.system.ui_scale
    inward, down = (right - event.mouse_x) / scale, (top - event.mouse_y) / scale
    axes = preferences.view.gizmo_size_navigate_v3d + GIZMO_MARGIN
    width, height = GIZMO_BUTTONS
    return (inward < axes and down < axes) or (inward < width and down < axes + height)


def is_navigation(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    """Whether an event moves the view, under the user's own keymap."""
    if event.type.startswith(NAVIGATION_EVENTS):
        return True
    if event.value != "PRESS":
        return False
    keymap: Any = context.window_manager.keyconfigs.user.keymaps.get("3D View")
    item = keymap and keymap.keymap_items.match_event(event)
    return bool(item and item.idname.startswith(NAVIGATION_OPERATORS))


def _is_clear_of_bars(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    under = [region for region in context.area.regions if _contains(region, event)]
    return under == [view_region(context)]


def _contains(region: bpy.types.Region, event: bpy.types.Event) -> bool:
    x, y = event.mouse_x - region.x, event.mouse_y - region.y
    return 0 <= x < region.width and 0 <= y < region.height
