"""The triangles that a scene shows around a place, for things to land on."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Bools, Floats, transformed
from ...geometry.core.triangles import areas_of
from .materials import water_slots
from .meshes import read_triangle_slots, read_triangles, shown_mesh

MAX_TRIANGLES = 150_000  # Beyond this, the smallest are left out.


def triangles_around(
    box: Floats, smallest: float, is_wanted: Callable[[Any], bool]
) -> tuple[Floats, Bools]:
    """The (n, 3, 3) triangles over or under a (2, 3) box, and which of them are water.

    They are from the wanted ones among the depsgraph's instances, unless those are too small.
    """
    found: list[Floats] = [np.empty((0, 3, 3))]
    wet = [np.empty(0, bool)]
    known: dict[int, tuple[Floats, Bools]] = {}
    instance: Any
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if obj.type != "MESH" or not is_wanted(instance):
            continue
        matrix = np.array(instance.matrix_world)
        bounds = transformed(np.array(obj.bound_box), matrix)
        if not _overlap(bounds[None], box)[0] or np.ptp(bounds, axis=0).max() <= smallest:
            continue
        if (key := obj.data.as_pointer()) not in known:
            with shown_mesh(obj) as mesh:
                points, triangles = read_triangles(mesh)
                is_wet = np.isin(read_triangle_slots(mesh), water_slots(mesh))
                known[key] = points[triangles], is_wet
        corners = transformed(known[key][0], matrix)
        is_near = _overlap(corners, box)
        found.append(corners[is_near])
        wet.append(known[key][1][is_near])
    corners = np.vstack(found)
    largest = np.argsort(-areas_of(corners), kind="stable")[:MAX_TRIANGLES]
    return corners[largest], np.concatenate(wet)[largest]


def _overlap(shapes: Floats, box: Floats) -> Bools:
    """Whether each of (n, k, 3) sets of points overlaps a box, seen from above."""
    return ((shapes.min(axis=1) <= box[1]) & (shapes.max(axis=1) >= box[0]))[:, :2].all(axis=1)
