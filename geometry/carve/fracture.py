"""Breaks a solid into the pieces that lie in the Voronoi cells of some sites."""

from dataclasses import dataclass

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, lengths, normalized, transformed
from ..core.errors import StonewrightError
from ..core.steps import Steps, between, map_steps
from .brush import Brush
from .fragments import Fragment
from .nearest import PointTree
from .pieces import pieces_of
from .sites import are_inside, denser_near, spread_sites, volume_samples
from .solid import Solid
from .subtract import subtract
from .voronoi import CellSurfaces, voronoi_cells

# These are shares of the solid's longest side.
BOX_MARGIN = 0.02
CLOSEST_POINTS = 1e-4
# A solid that is flatter than this (volume over area to the power of 1.5) has no inside.
MIN_THICKNESS = 1e-6


@dataclass(frozen=True)
class FracturePattern:
    """How to break a solid. Points and directions are in world space."""

    count: int
    seed: int = 0
    points: Floats | None = None  # the sites; None: `count` of them are chosen
    near: Floats | None = None
    stretch: float = 1.0
    grain: Floats | None = None  # what cells are stretched along; None: the longest local axis
    roughness: float = 0.0


def plan_fracture(
    solid: Solid, pattern: FracturePattern, to_world: Floats
) -> Steps[list[Fragment]]:
    """The pieces of a solid, largest first. The solid is not changed."""
    brushes = yield from between(0, 0.15, cell_brushes(solid, pattern, to_world))
    found: list[Fragment] = []

    def add_pieces(brush: Brush) -> None:
        if difference := subtract(solid, brush):
            patch = difference.stitcher.patch(inner=True, merge=True).without_folds()
            found.extend(
                pieces_of(solid, difference.enclosed, patch, difference.section.region.nudge)
            )

    yield from between(0.15, 1, map_steps(add_pieces, brushes))
    return sorted(found, key=lambda piece: piece.size, reverse=True)


def cell_brushes(solid: Solid, pattern: FracturePattern, to_world: Floats) -> Steps[list[Brush]]:
    """A pattern's cells, in the solid's space."""
    bounding = solid.surface(np.flatnonzero(solid.alive.values))
    bounding = bounding[~solid.sheets[solid.bodies.values[bounding]]]
    to_cells = _cell_space(solid, pattern, to_world)
    points = transformed(solid.points.values, to_cells)
    corners = tri.gather(points, tri.gather(solid.triangles.values, bounding))
    if np.linalg.det(to_cells) < 0:
        corners = corners[:, tri.REVERSED]
    if tri.cone_volumes(corners).sum() <= MIN_THICKNESS * tri.areas_of(corners).sum() ** 1.5:
        raise no_volume()
    sites = yield from between(0, 0.6, _sites(corners, pattern, to_cells @ np.linalg.inv(to_world)))
    box = np.array([points.min(axis=0) - BOX_MARGIN, points.max(axis=0) + BOX_MARGIN])
    surfaces = yield from between(0.6, 1, voronoi_cells.steps(sites, box))
    return _brushes(surfaces, np.linalg.inv(to_cells))


def no_volume() -> StonewrightError:
    return StonewrightError(
        "The mesh has no volume to break: it is empty, flat or an open sheet. "
        "Give it a thickness first, for example by applying a Solidify modifier."
    )


def _cell_space(solid: Solid, pattern: FracturePattern, to_world: Floats) -> Floats:
    """The matrix into the space where cells are round, and the solid about one unit long."""
    points, axes = solid.points.values, to_world[:3, :3]
    low, high = points.min(axis=0), points.max(axis=0)
    grain = pattern.grain
    if grain is None:
        sides = (high - low) * lengths(axes.T)
        grain = normalized(axes[:, np.flatnonzero(sides >= 0.999 * sides.max())[-1]])
    axes = (np.eye(3) + (1 / pattern.stretch - 1) * np.outer(grain, grain)) @ axes
    matrix = np.eye(4)
    matrix[:3, :3] = axes / ((np.abs(axes) @ (high - low)).max() or 1.0)
    matrix[:3, 3] = -matrix[:3, :3] @ (low + high) / 2
    return matrix


def _sites(corners: Floats, pattern: FracturePattern, from_world: Floats) -> Steps[Floats]:
    if pattern.points is not None:
        sites = transformed(pattern.points, from_world)
        _check_points(pattern.points, sites, corners)
        return sites
    random = np.random.default_rng(pattern.seed % 2**32)
    samples = yield from between(0, 0.5, volume_samples(corners, pattern.count, random))
    if len(samples) == 0:
        raise no_volume()
    weights: Floats = np.ones(len(samples))
    if pattern.near is not None:
        weights = denser_near(lengths(samples - transformed(pattern.near, from_world)))
    return (yield from between(0.5, 1, spread_sites(samples, weights, pattern.count, random)))


def _check_points(points: Floats, sites: Floats, corners: Floats) -> None:
    def first(faulty: np.ndarray) -> str:
        return "({:g}, {:g}, {:g})".format(*points[faulty][0])

    if (outside := ~are_inside(sites, corners)).any():
        raise StonewrightError(
            f"The point {first(outside)} is outside the mesh ({outside.sum()} of {len(points)} "
            "are). Give points inside it, in world space."
        )
    if (doubled := PointTree(sites).gaps() < CLOSEST_POINTS).any():
        raise StonewrightError(
            f"Two points are at the same place, {first(doubled)}. Remove one of them."
        )


def _brushes(surfaces: CellSurfaces, matrix: Floats) -> list[Brush]:
    points, triangles = transformed(surfaces.points, matrix), surfaces.triangles
    if np.linalg.det(matrix) < 0:
        triangles = triangles[:, tri.REVERSED]
    order = np.argsort(surfaces.cells, kind="stable")
    brushes = []
    for own in np.split(order, np.flatnonzero(np.diff(surfaces.cells[order])) + 1):
        used, corners = np.unique(triangles[own], return_inverse=True)
        brushes.append(Brush(points[used], corners.reshape(-1, 3)))
    return brushes
