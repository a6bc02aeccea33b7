"""Grids from outlines."""

from collections.abc import Iterable

from ...geometry.grid import Grid, build_grid
from ..outlines.reading import SVG_SIZE, Source, read_outline


def make_grid(
    outline: Source,
    *,
    holes: Iterable[Source] = (),
    edge_length: float = 4.0,
    irregularity: float = 0.5,
    seed: int = 0,
    svg_size: float = SVG_SIZE,
) -> Grid:
    """Fill an outline with an irregular grid of nearly equilateral triangles.

    The outline and each hole is a sequence of (x, y), a curve, text or flat mesh object, or the
    path of an SVG, whose page is centered on the origin and `svg_size` along its longer side.
    """
    shore = read_outline(outline, holes, svg_size=svg_size)
    return build_grid(shore, edge_length=edge_length, irregularity=irregularity, seed=seed)
