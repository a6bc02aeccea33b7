"""The land of GeoJSON: all that its polygons cover, or else what its lines enclose."""

from typing import Any

from ..core.errors import StonewrightError
from ..core.overlay import FilledRings, union
from ..core.polylines import joined, rings_of
from ..core.steps import Steps, between, stepwise
from ..grid import Outline
from ..grid.outline import MAX_RINGS
from ..maps.geojson import name_of, read_geojson


@stepwise
def read_geojson_land(source: Any) -> Steps[Outline]:
    """An outline in true meters about its middle. Parcels that touch or overlap are joined."""
    shapes, name = (yield from between(0, 0.4, read_geojson(source))), name_of(source)
    groups, notes = shapes.groups, shapes.notes
    if not shapes.are_polygons:
        lines = joined(shapes.lines())
        groups = [rings_of(lines)]
        if not all(line.closed for line in lines):
            notes += (f"{name} has no polygon, and its open lines were closed or left out.",)
    try:
        polygons = [FilledRings(group, even_odd=True) for group in groups]
        rings = yield from between(0.4, 1, union.steps(polygons))
    except StonewrightError as error:
        raise StonewrightError(f"{name}: {error}") from None
    if not rings:
        raise StonewrightError(
            f"{name} encloses no area. Give it a Polygon with three corners or more."
        )
    if len(rings) > MAX_RINGS:
        raise StonewrightError(
            f"{name} has {len(rings):,} separate shapes and holes, and the limit is "
            f"{MAX_RINGS:,}. Export only the shapes you need."
        )
    return Outline(tuple(rings), frame=shapes.frame, notes=notes)
