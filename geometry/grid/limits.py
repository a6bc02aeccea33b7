"""Checks that refuse what cannot give a grid, before any heavy work."""

import math
from numbers import Integral, Real

import numpy as np

from ..core.errors import StonewrightError
from ..core.plane import Points, extent, ring_area, ring_length, to_points
from .outline import Outline, crossing_error
from .quality import IDEAL_AREA

MAX_TRIANGLES = 200_000
# In edge lengths.
MAX_SHORE_LENGTH = 200_000
MAX_REACH = 1e12  # from the origin; beyond it, rounding would bend the triangles
MAX_EXTENT = 1e8
MAX_TANGLE_AREA = 0.1


def check_settings(edge_length: float, irregularity: float, seed: int) -> None:
    if not (isinstance(edge_length, Real) and 0 < edge_length < math.inf):
        raise StonewrightError(f"The edge length is {edge_length!r}. Give a number above zero.")
    if not (isinstance(irregularity, Real) and 0 <= irregularity <= 1):
        raise StonewrightError(f"The irregularity is {irregularity!r}. Give a number from 0 to 1.")
    if not isinstance(seed, Integral):
        raise StonewrightError(f"The seed is {seed!r}. Give a whole number.")


def check_outline(outline: Outline, edge_length: float) -> None:
    """Refuse an outline that is too tangled, long or distant even to be measured."""
    rings, shortest_edge = _measured(outline, edge_length)
    points = np.concatenate(rings)
    if edge_length < shortest_edge:
        check_area(sum(map(ring_area, rings)), edge_length)
        raise StonewrightError(
            f"The outline is too long for an edge length of {edge_length:g}: following it could "
            f"pass the limit of {MAX_TRIANGLES:,} triangles. Simplify it, or use an edge length "
            f"of {_round_up(shortest_edge):g} or more."
        )
    if float(np.abs(points).max()) > MAX_REACH * edge_length:
        raise StonewrightError(
            f"The outline is too far from the origin for an edge length of {edge_length:g}. "
            "Move it nearer."
        )


def check_area(area: float, edge_length: float) -> None:
    shortest_edge = math.sqrt(max(area, 0) / IDEAL_AREA / MAX_TRIANGLES)
    if edge_length < shortest_edge:
        raise StonewrightError(
            f"At an edge length of {edge_length:g} the grid would pass the limit of "
            f"{MAX_TRIANGLES:,} triangles. Use an edge length of {_round_up(shortest_edge):g} or "
            "more, or a smaller outline."
        )


def check_added_outline(outline: Outline, edge_length: float) -> None:
    """The same as `check_outline` for more land on a grid, whose edge length is settled."""
    rings, shortest_edge = _measured(outline, edge_length)
    if edge_length < shortest_edge:
        check_grown_size(sum(map(ring_area, rings)) / edge_length**2 / IDEAL_AREA)
        raise StonewrightError(
            f"The outline is too long: following it could pass the limit of {MAX_TRIANGLES:,} "
            "triangles. Simplify it, or draw a smaller one."
        )


def check_grown_size(triangles: float) -> None:
    if triangles > MAX_TRIANGLES:
        raise StonewrightError(
            f"With that land the grid would pass the limit of {MAX_TRIANGLES:,} triangles. Draw a "
            "smaller outline, or start a second town beside this one."
        )


def _measured(outline: Outline, edge_length: float) -> tuple[list[Points], float]:
    """An outline's rings, and the shortest edge that can follow them. A tangled one is refused."""
    for tangle in outline.tangles:
        if math.sqrt(tangle.area / MAX_TANGLE_AREA) > edge_length:
            raise crossing_error("The outline", tangle)
    rings = [to_points(ring) for ring in outline.all_rings]
    length, width = sum(map(ring_length, rings)), extent(np.concatenate(rings))
    return rings, max(length / MAX_SHORE_LENGTH, width / MAX_EXTENT)


def _round_up(value: float) -> float:
    """A value rounded to two digits, and far enough up to be safe as advice."""
    return float(f"{value * 1.06:.2g}")
