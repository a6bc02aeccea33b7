"""Grids from outlines."""

from collections.abc import Iterable

from ...geometry.grid import Grid, build_grid
from ..common.progress import run_steps
from ..outlines.reading import SVG_SIZE, Source, read_outline


def make_grid(
    outline: Source,
    *,
    holes: Iterable[Source] = (),
    edge_length: float = 4.0,
    irregularity: float = 0.5,
    seed: int = 0,
    svg_size: float = SVG_SIZE,
    land: str = "AUTO",
) -> Grid:
    """Fill an outline with an irregular grid of nearly equilateral triangles.

    The outline and each hole is a sequence of (x, y), a curve, text or flat mesh object, GeoJSON,
    or the path of an SVG. GeoJSON is projected to meters and centered. An SVG's page is centered on
    the origin and `svg_size` along its longer side, and `land` says which of its shapes are land.
    """
    shore = read_outline(outline, holes, svg_size=svg_size, land=land)
    steps = build_grid.steps(shore, edge_length=edge_length, irregularity=irregularity, seed=seed)
    return run_steps(steps)
