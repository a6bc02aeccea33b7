"""Outlines from whatever the user has: points, a curve, text or mesh object, or an SVG."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, TypeAlias

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, Ints, cross_2d, transformed
from ...geometry.core.errors import StonewrightError
from ...geometry.core.polylines import lines_along, rings_around, rings_of, signed_area, untangled
from ...geometry.grid import Outline
from ...geometry.outlines.svg import read_svg
from ..common.meshes import read_attribute, read_triangles

Source: TypeAlias = (
    Outline | bpy.types.Object | str | os.PathLike[str] | Floats | Iterable[Sequence[float]]
)

OBJECT_TYPES = ("CURVE", "FONT", "MESH")
# Meters along the longer side of an SVG's page. Its own size is paper's, or a screen's.
SVG_SIZE = 200.0
# An object is flat enough if its height is at most this share of its length.
MAX_HEIGHT = 0.25
MAX_VERTICES = 2_000_000


def read_outline(
    source: Source, holes: Iterable[Source] = (), *, svg_size: float = SVG_SIZE
) -> Outline:
    """A source's outline in world space, seen from above, with other sources cut out of it."""
    if not (isinstance(svg_size, Real) and 0 < svg_size < math.inf):
        raise StonewrightError(f"The SVG size is {svg_size!r}. Give a length above zero.")
    outline = _read(source, svg_size) if _is_drawn(source) else Outline.from_points(source)
    listed: Any = [holes] if _is_drawn(holes) else () if holes is None else holes
    if isinstance(listed, Iterable):
        listed = [ring for hole in listed for ring in _hole_rings(hole, svg_size)]
    return outline.with_holes(listed)


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gives it, which may start with Blender's // or with ~."""
    return Path(os.path.expanduser(bpy.path.abspath(os.fspath(path))))  # noqa: PTH111 (no raise)


def _is_drawn(source: object) -> bool:
    """Whether a source is anything other than a list of points."""
    return isinstance(source, Outline | bpy.types.ID | str | os.PathLike)


def _hole_rings(hole: Source, svg_size: float) -> list[Any]:
    if not _is_drawn(hole):
        return [hole]
    return [ring for ring in _read(hole, svg_size).rings if signed_area(ring) > 0]


def _read(source: Any, svg_size: float) -> Outline:
    if isinstance(source, Outline):
        return source
    if isinstance(source, bpy.types.ID):
        return _from_object(source)
    path = user_path(source)
    rings = rings_of(read_svg(path).fitted(svg_size, svg_size).lines)
    try:
        return Outline.from_rings(rings)
    except StonewrightError as error:
        raise StonewrightError(
            f"{path.name}, centered on (0, 0) and {svg_size:g} m across: {error}"
        ) from None


def _from_object(obj: Any) -> Outline:
    try:
        name = obj.name
    except ReferenceError:
        raise StonewrightError("The outline's object was deleted. Choose another.") from None
    if not isinstance(obj, bpy.types.Object) or obj.type not in OBJECT_TYPES:
        raise StonewrightError(f'"{name}" has no outline. Use a curve, text or flat mesh object.')
    try:
        with bare_copy(obj) as copy:
            rings = _rings(copy.to_mesh(), np.array(copy.matrix_world))
        if obj.type == "FONT":
            rings = [border for ring in rings for border in untangled(ring)]
        return Outline.from_rings(rings)
    except StonewrightError as error:
        raise StonewrightError(f'"{name}": {error}') from None


@contextmanager
def bare_copy(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    """An evaluated copy, with no fill or thickness if it is a curve.

    Unlike the object itself, a copy is evaluated even if it is hidden or in no scene.
    """
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    with ExitStack() as cleanup:
        cleanup.callback(bpy.context.view_layer.update)  # else it keeps a slot for the copy
        copy: Any = obj.copy()
        copy.data = copy.data.copy()
        cleanup.callback(bpy.data.batch_remove, [copy, copy.data])
        copy.hide_viewport = False
        if obj.type != "MESH":
            curve = copy.data
            curve.bevel_object, curve.bevel_depth, curve.extrude = None, 0, 0
            if obj.type == "FONT" or curve.dimensions == "2D":
                curve.fill_mode = "NONE"
        bpy.context.scene.collection.objects.link(copy)
        evaluated = copy.evaluated_get(bpy.context.evaluated_depsgraph_get())
        cleanup.callback(evaluated.to_mesh_clear)
        yield evaluated


def _rings(mesh: bpy.types.Mesh | None, matrix: Floats) -> list[Floats]:
    if mesh is None or len(mesh.edges) == 0:
        return []
    if len(mesh.vertices) > MAX_VERTICES:
        raise StonewrightError(f"It has more than {MAX_VERTICES:,} vertices. Simplify it.")
    world = transformed(read_attribute(mesh, "position"), matrix)
    edges = read_attribute(mesh, ".edge_verts")
    _check_flat(world[edges.ravel()])
    xy = world[:, :2]
    if len(mesh.polygons):
        return rings_around(xy, _top_triangles(mesh, xy))
    if (branches := np.bincount(edges.ravel()) > 2).any():
        x, y = xy[np.argmax(branches)]
        raise StonewrightError(
            f"Its edges branch at ({x:.6g}, {y:.6g}). Delete the extra edges, or add faces."
        )
    return rings_of(lines_along(xy, edges))


def _check_flat(points: Floats) -> None:
    if not np.isfinite(points).all():
        raise StonewrightError("It has a point that is NaN or infinite. Correct or delete it.")
    *sides, height = np.ptp(points, axis=0)
    if height > MAX_HEIGHT * max(sides):
        raise StonewrightError(
            f"It is {height:.3g} m tall and {max(sides):.3g} m long, but an outline must lie flat. "
            "Turn it to face up, or scale it to zero along Z."
        )


def _top_triangles(mesh: bpy.types.Mesh, xy: Floats) -> Ints:
    """The triangles of a sheet, or those on one side of a slab."""
    triangles = read_triangles(mesh)[1]
    if (np.bincount(read_attribute(mesh, ".corner_edge")) == 1).any():
        return triangles
    a, b, c = xy[triangles.T]
    return triangles[cross_2d(b - a, c - a) > 0]
