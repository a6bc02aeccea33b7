"""Outlines from whatever the user has: points, a curve, text or mesh object, an SVG or GeoJSON."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, is_listing
from ...geometry.core.errors import StonewrightError
from ...geometry.core.polylines import signed_area
from ...geometry.core.steps import Steps, between, stepwise
from ...geometry.grid import Outline
from ...geometry.maps.anchors import MapAnchor
from ...geometry.maps.frames import UNMOVED, MapFrame, is_far
from ...geometry.maps.geojson import is_geojson
from ...geometry.maps.projections import UNKNOWN
from ...geometry.outlines.geojson_land import read_geojson_land
from ...geometry.outlines.svg_land import read_svg_land
from .objects import outline_of_object


class GeoShape(Protocol):
    """A shape of shapely, GeoPandas or the like."""

    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...


Source: TypeAlias = (
    Outline
    | bpy.types.Object
    | str
    | os.PathLike[str]
    | Mapping[str, Any]
    | GeoShape
    | Floats
    | Iterable[Sequence[float]]
)

# Meters along the longer side of an SVG's page. Its own size is paper's, or a screen's.
SVG_SIZE = 200.0


@stepwise
def read_outline(
    source: Source, holes: Iterable[Source] = (), *, svg_size: float = SVG_SIZE, land: str = "AUTO"
) -> Steps[Outline]:
    """A source's outline in world space, seen from above, with other sources cut out of it.

    That of a map is centered on the origin, and has a `frame`.
    """
    if not (isinstance(svg_size, Real) and 0 < svg_size < math.inf):
        raise StonewrightError(f"The SVG size is {svg_size!r}. Give a length above zero.")
    if _is_points(source):
        outline = Outline.from_points(source)
    else:
        outline = yield from _read.steps(source, svg_size, land)
    listed: Any = () if holes is None else holes if _is_points(holes) else [holes]
    listed = list(listed) if is_listing(listed) else listed
    others = [hole for hole in listed if not _is_points(hole)] if isinstance(listed, list) else []
    points = list(filter(_is_points, listed)) if others else listed
    drawn = yield from between(1, 1, Outline(()).with_holes(points))
    cuts = [drawn, *(_as_hole(each, svg_size, land) for each in others)]
    return replace(
        outline,
        holes=outline.holes + tuple(ring for cut in cuts for ring in _holes_in(outline, cut)),
        tangles=outline.tangles + tuple(tangle for cut in cuts for tangle in cut.tangles),
        notes=outline.notes + tuple(note for cut in cuts for note in cut.notes),
    )


def in_frame(outline: Outline, frame: MapFrame | None) -> Outline:
    """An outline in the coordinates of a grid that has this frame, or none."""
    may_map = bool(frame) or not (outline.frame and outline.frame.epsg != UNKNOWN)
    refusal = "The outline is in map coordinates that cannot be lined up with the town's."
    return outline.mapped(lambda ring: _lined_up(ring, outline.frame, frame, may_map, refusal))


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as a user gives it, which may start with Blender's // or with ~."""
    return Path(os.path.expanduser(bpy.path.abspath(os.fspath(path))))  # noqa: PTH111 (no raise)


def geojson_source(source: Any) -> Any:
    """GeoJSON as its reader takes it."""
    return user_path(source) if isinstance(source, str | os.PathLike) else source


def _is_points(source: object) -> bool:
    is_other = isinstance(source, Outline | bpy.types.ID | str | os.PathLike)
    return not (is_other or is_geojson(source))


@stepwise
def _read(source: Any, svg_size: float, land: str) -> Steps[Outline]:
    if isinstance(source, Outline):
        return source
    if isinstance(source, bpy.types.ID):
        return outline_of_object(source)
    if is_geojson(source):
        return (yield from read_geojson_land.steps(geojson_source(source)))
    outline, notes = yield from read_svg_land.steps(user_path(source), svg_size, land)
    return replace(outline, notes=notes)


def _as_hole(source: Source, svg_size: float, land: str) -> Outline:
    """An outline that has only holes. A file cuts out its land, and an object its lakes too."""
    shape = _read(source, svg_size, land)
    is_whole = isinstance(source, Outline | bpy.types.ID)
    holes = tuple(ring[::-1] for ring in shape.rings if not is_whole or signed_area(ring) > 0)
    return replace(shape, rings=(), holes=holes)


def _holes_in(outline: Outline, cut: Outline) -> list[Floats]:
    """A cut's holes in an outline's coordinates, where either may be a map's."""
    is_on_map = bool(outline.frame) or is_far(np.concatenate(outline.rings))
    refusal = "A hole is in map coordinates that cannot be lined up with the outline's."
    return [_lined_up(ring, cut.frame, outline.frame, is_on_map, refusal) for ring in cut.holes]


def _lined_up(
    ring: Floats, source: MapFrame | None, target: MapFrame | None, may_map: bool, refusal: str
) -> Floats:
    """A ring of one frame in another. Plain points that are far out are taken to be a map's."""
    if source is None and not (target and is_far(ring)):
        return ring
    frame = target or UNMOVED
    anchor = MapAnchor("", frame.epsg, frame.offset, frame.from_map, np.full(2, np.inf), np.eye(4))
    if not (may_map and anchor.can_take(source or UNMOVED)):
        raise StonewrightError(f"{refusal} Give both in one coordinate system.")
    return anchor.to_world(ring, source or UNMOVED)
