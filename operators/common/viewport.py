"""The way from the mouse to the world: rays, projections, and what of the view is covered."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
from bpy_extras import view3d_utils
from mathutils import Matrix, Vector

from ...shaders.overlay import text, ui_scale

GRAZING = 1e-4  # sine of the angle under which a ray counts as parallel to a plane
CAPTION_GAP = 8  # interface pixels
GIZMO_MARGIN = 20  # pixels around the navigation gizmo's axes
GIZMO_BUTTONS = (40, 150)  # width and height of the zoom, pan and camera buttons under the axes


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


def caption_over(context: bpy.types.Context, points: Any, words: str) -> None:
    """Write a line above some world points, if they are all in front. Call it in screen space."""
    pixels = [to_screen(context, point) for point in points]
    if None not in pixels:
        xs, ys = zip(*pixels, strict=True)
        text(words, ((min(xs) + max(xs)) / 2, max(ys) + CAPTION_GAP * ui_scale()), centered=True)


def is_over_view(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    """Whether the mouse is over the scene, not over a header, a bar or the navigation gizmo."""
    return _is_clear_of_bars(context, event) and not is_over_gizmo(context, event)


def is_over_gizmo(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    # Blender does not tell a modal operator that a gizmo is highlighted, so this goes by place.
    space: Any = context.space_data
    if not (space.show_gizmo and space.show_gizmo_navigate and _is_clear_of_bars(context, event)):
        return False
    (_, right, _, top), preferences = free_box(context), context.preferences
    inward, down = ((Vector((right, top)) - mouse_position(context, event)) / ui_scale())[:]
    axes = preferences.view.gizmo_size_navigate_v3d + GIZMO_MARGIN
    width, height = GIZMO_BUTTONS
    return (inward < axes and down < axes) or (inward < width and down < axes + height)


def free_box(context: bpy.types.Context) -> tuple[int, int, int, int]:
    """The left, right, bottom and top of what the bars and headers leave of `view_region`."""
    view = view_region(context)
    left, right, bottom, top = 0, view.width, 0, view.height
    for bar in (each for each in context.area.regions if each.width > 1 and each.height > 1):
        x, y = bar.x - view.x, bar.y - view.y
        left = max(left, x + bar.width) if bar.alignment == "LEFT" else left
        right = min(right, x) if bar.alignment == "RIGHT" else right
        bottom = max(bottom, y + bar.height) if bar.alignment == "BOTTOM" else bottom
        top = min(top, y) if bar.alignment == "TOP" else top
    return left, right, bottom, top


def _is_clear_of_bars(context: bpy.types.Context, event: bpy.types.Event) -> bool:
    under = [region for region in context.area.regions if _contains(region, event)]
    return under == [view_region(context)]


def _contains(region: bpy.types.Region, event: bpy.types.Event) -> bool:
    x, y = event.mouse_x - region.x, event.mouse_y - region.y
    return 0 <= x < region.width and 0 <= y < region.height
