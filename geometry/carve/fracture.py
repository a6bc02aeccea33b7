"""Breaks a solid into the pieces that lie in the Voronoi cells of some sites."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ..core import triangles as tri
from ..core.arrays import Floats, lengths, normalized, transformed
from ..core.errors import StonewrightError
from ..core.mesh import Mesh
from ..core.steps import Steps, between, map_steps
from .brush import Brush
from .fragments import Fragment
from .intersect import intersect
from .nearest import PointTree
from .pieces import pieces_of
from .rims import thinned
from .roughness import roughened
from .sites import are_inside, denser_near, spread_sites, volume_samples
from .solid import Solid
from .voronoi import voronoi_cells

MAX_PIECES = 5000
MAX_STRETCH = 20.0
# These are shares of the solid's longest side.
BOX_MARGIN = 0.02
CLOSEST_POINTS = 1e-4
RIM_TOLERANCE = 5e-5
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
    solid: Solid, pattern: FracturePattern, to_world: Floats, mesh: Mesh | None = None
) -> Steps[list[Fragment]]:
    """The pieces of a closed solid, largest first. The solid is not changed.

    Given its `mesh`, which tells where seams are, rims lose their slivers.
    """
    bounding = solid.surface(np.flatnonzero(solid.alive.values))
    corners = solid.corners(bounding[~solid.sheets[solid.bodies.values[bounding]]])
    if len(corners) == 0:
        raise no_volume()
    brushes = yield from between(0, 0.1, _cell_brushes(solid, corners, pattern, to_world))
    tolerance = RIM_TOLERANCE * float(np.ptp(corners[:, 0], axis=0).max())

    def pieces_in(brush: Brush) -> list[Fragment]:
        if not (found := intersect(solid, brush)):
            return []
        patch = thinned(found.patch, mesh, solid, tolerance) if mesh else found.patch
        return pieces_of(solid, found.whole, patch, found.nudge)

    cells = yield from between(0.1, 1, map_steps(pieces_in, brushes))
    return sorted(chain(*cells), key=lambda piece: piece.size, reverse=True)


def _cell_brushes(
    solid: Solid, corners: Floats, pattern: FracturePattern, to_world: Floats
) -> Steps[list[Brush]]:
    """A pattern's cells, in the space of a solid whose volume has these (n, 3, 3) corners."""
    used = tri.renumbered(solid.triangles.values[solid.alive.values], len(solid.points.values))[0]
    points = solid.points.values[used]
    box = np.array([points.min(axis=0), points.max(axis=0)])
    grain = _longest_axis(box, to_world) if pattern.grain is None else pattern.grain
    # In this space, cells are round.
    to_cells = _unit_space(box, _scaling(grain, 1 / pattern.stretch) @ to_world[:3, :3])
    points, corners = transformed(points, to_cells), transformed(corners, to_cells)
    if np.linalg.det(to_cells) < 0:
        corners = corners[:, tri.REVERSED]
    if tri.cone_volumes(corners).sum() <= MIN_THICKNESS * tri.areas_of(corners).sum() ** 1.5:
        raise no_volume()
    sites = yield from between(
        0, 0.5, _sites(corners, pattern, grain, to_cells @ np.linalg.inv(to_world))
    )
    box = np.array([points.min(axis=0) - BOX_MARGIN, points.max(axis=0) + BOX_MARGIN])
    surfaces = yield from between(0.5, 0.7, voronoi_cells.steps(sites, box))
    if pattern.roughness:
        rough = roughened(surfaces, sites, pattern.roughness, pattern.seed)
        surfaces = yield from between(0.7, 1, rough)
    from_cells = np.linalg.inv(to_cells)
    cells = (cell.moved(from_cells) for cell in surfaces.meshes())
    return [Brush(cell.points, cell.triangles) for cell in cells]


class NoVolumeError(StonewrightError):
    """The refusal of a mesh that has nothing to break."""


def no_volume() -> NoVolumeError:
    return NoVolumeError(
        "The mesh has no volume to break: it is empty, flat or an open sheet. "
        "Give it a thickness first, for example by applying a Solidify modifier."
    )


def _longest_axis(box: Floats, to_world: Floats) -> Floats:
    """The way in which a (2, 3) box is longest in the world; of equal ones, the last."""
    axes = to_world[:3, :3].T
    sides = (box[1] - box[0]) * lengths(axes)
    return normalized(axes[np.flatnonzero(sides >= 0.999 * sides.max())[-1]])


def _scaling(direction: Floats, factor: float) -> Floats:
    return np.eye(3) + (factor - 1) * np.outer(direction, direction)


def _unit_space(box: Floats, axes: Floats) -> Floats:
    """The matrix that takes a (2, 3) box through 3x3 axes, to be a unit long at the origin."""
    low, high = box
    matrix = np.eye(4)
    matrix[:3, :3] = axes / ((np.abs(axes) @ (high - low)).max() or 1.0)
    matrix[:3, 3] = -matrix[:3, :3] @ (low + high) / 2
    return matrix


def _sites(
    corners: Floats, pattern: FracturePattern, grain: Floats, from_world: Floats
) -> Steps[Floats]:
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
    # Splinters taper only if their sites stay at random heights along the grain.
    freedom = _scaling(grain, max(pattern.stretch, 1) ** -2)
    return (
        yield from between(0.5, 1, spread_sites(samples, weights, pattern.count, random, freedom))
    )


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
