"""Checks of what scripts pass to towns and houses."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from ...geometry.core.arrays import Floats, Ints
from ...geometry.core.errors import StonewrightError
from ...geometry.core.palette import WALL_COLORS
from ...geometry.grid import Grid
from ...geometry.house import lattice
from ...geometry.house.pieces import REACH
from ...geometry.town.cells import MAX_LAYERS, keys_of

MAX_SEED = 2**31 - 1


def vector(value: Any, what: str) -> Floats:
    numbers = _numbers(value)
    if numbers.shape != (3,) or not np.isfinite(numbers).all():
        raise StonewrightError(
            f"The {what} is {value!r:.60}. Give three finite numbers, (x, y, z)."
        )
    return numbers


def points(value: Any) -> Floats:
    numbers = _numbers(value)
    if numbers.shape[1:] != (3,) or not np.isfinite(numbers).all():
        raise StonewrightError(f"The points are {value!r:.60}. Give rows of three finite numbers.")
    return numbers


def seed(value: Any) -> int:
    """Any whole number, folded into the range that Blender can store."""
    if not isinstance(value, Integral):
        raise StonewrightError(f"The seed is {value!r:.60}. Give a whole number.")
    return int(value) if abs(int(value)) <= MAX_SEED else int(value) % MAX_SEED


def in_range(value: Any, what: str, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise StonewrightError(f"The {what} is {value!r:.60}. Give a number from {low} to {high}.")
    return float(value)


def color(value: Any) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) < WALL_COLORS:
        raise StonewrightError(
            f"The color is {value!r:.60}. Give a palette index from 0 to {WALL_COLORS - 1}."
        )
    return int(value)


def town_keys(cells: Any, grid: Grid) -> Ints:
    """The key of each of the cells, which must all be places where a town can be built."""
    listed = _rows(cells, ("vertex", "layer"), "town")
    vertices, layers = listed.T
    known = (vertices >= 0) & (vertices < len(grid.outer))
    for row in np.flatnonzero(~known)[:1]:
        raise StonewrightError(
            f"Cell {_named(listed[row])} is unknown: the grid has vertices 0 to "
            f"{len(grid.outer) - 1}. Find one with grid.nearest(xy) or town.cell_at(point)."
        )
    for row in np.flatnonzero(grid.outer[vertices])[:1]:
        raise StonewrightError(
            f"Cell {_named(listed[row])} is on an outer vertex, and those are never built on. "
            "Find an inner one with grid.nearest(xy)."
        )
    for row in np.flatnonzero((layers < 0) | (layers >= MAX_LAYERS))[:1]:
        raise StonewrightError(
            f"Cell {_named(listed[row])} is in an unknown layer. Use a layer from 0, at the "
            f"water, to {MAX_LAYERS - 1}."
        )
    return keys_of(vertices, layers)


def house_keys(cells: Any) -> Ints:
    """The key of each of the cells, which must all be places where a house can be built."""
    listed = _rows(cells, ("x", "y", "z"), "house")
    for cell in listed[listed[:, 2] < 0][:1]:
        raise StonewrightError(f"Cell {_named(cell)} is below the ground. Use a z from 0 up.")
    for cell in listed[~lattice.in_bounds(listed)][:1]:
        raise StonewrightError(
            f"Cell {_named(cell)} is past the limit of a house. Keep x and y within "
            f"{lattice.MAX_SPREAD} of 0, and z below {lattice.MAX_HEIGHT}, or start a second house."
        )
    return lattice.cell_keys(listed)


def _numbers(value: Any) -> Floats:
    try:
        return np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        return np.zeros(0)


def steps(offsets: Any) -> list[Any]:
    """The (x, y, z) marks of a piece, counted from its own cell."""
    rows = _rows(offsets, ("x", "y", "z"), "house")
    if np.abs(rows).max(initial=0) > 2 * REACH:
        raise StonewrightError(
            f"A mark is more than {2 * REACH} steps from the piece's cell. Count from (0, 0, 0)."
        )
    return rows.tolist()


def _rows(cells: Any, parts: tuple[str, ...], noun: str) -> Ints:
    shape = f"({', '.join(parts)})"
    try:
        listed = list(cells)
    except TypeError:
        raise StonewrightError(f"{cells!r:.60} is not a list of {shape} cells.") from None
    for cell in listed:
        fits = isinstance(cell, tuple | list | np.ndarray) and len(cell) == len(parts)
        if not (
            fits and all(isinstance(n, int | np.integer) and abs(int(n)) < 2**62 for n in cell)
        ):
            raise StonewrightError(
                f"{cell!r:.60} is not a cell. Give {shape} as whole numbers; "
                f"{noun}.cell_at(point) finds one, or gives None off the grid."
            )
    return np.array(listed, np.int64).reshape(-1, len(parts))


def _named(cell: Ints) -> str:
    return str(tuple(cell.tolist()))
