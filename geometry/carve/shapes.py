"""Brushes made by code. The named ones fit a sphere of radius one and strike along -Z."""

from collections.abc import Callable
from functools import lru_cache

import bmesh
import numpy as np

from ..core.arrays import Floats, lengths, normalized
from ..core.triangles import cross
from .brush import Brush

# The corners of a half-space's face lie this many diagonals of the mesh away from it.
HALF_SPACE_REACH = 4.0
TETRAHEDRON = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]])
PRISM = np.array(
    [[0, 1, 2], [3, 5, 4], [0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2], [2, 5, 3], [2, 3, 0]]
)
VARIANTS = 16


def basis(z: Floats, x: Floats | None = None) -> Floats:
    """A rotation whose third column is along z, and whose first is as near to x as can be."""
    z = normalized(z)
    y = normalized(cross(z, np.eye(3)[np.abs(z).argmin()] if x is None else x))
    return np.column_stack([cross(y, z), y, z])


def half_space(point: Floats, normal: Floats, box: Floats) -> Brush:
    """A tetrahedron that holds all of a (2, 3) box that is in front of a plane."""
    axes, middle = basis(normal), box.mean(axis=0)
    height = (middle - point) @ axes[:, 2]
    reach = HALF_SPACE_REACH * (lengths(box[1] - box[0]) + max(height, 0))
    corners = np.array([[1, 0, 0], [-0.5, 0.87, 0], [-0.5, -0.87, 0], [0, 0, 1]]) * reach
    plane = np.append(axes[:, 2], -point @ axes[:, 2])
    return Brush(middle - height * axes[:, 2] + corners @ axes.T, TETRAHEDRON, plane=plane)


def wedge(
    tip: Floats, direction: Floats, edge: Floats, height: float, angle: float, length: float
) -> Brush:
    """A blade whose cutting edge passes through `tip`, with its back `height` behind that."""
    direction, edge = normalized(direction), normalized(edge)
    across = normalized(cross(direction, edge)) * height * np.tan(angle / 2)
    back = tip - height * direction
    profile = np.array([tip, back + across, back - across])
    return Brush(np.vstack([profile - edge * length / 2, profile + edge * length / 2]), PRISM)


def named_brush(name: str, seed: int = 0) -> Brush:
    """The brush of one of `SHAPES`. Rough shapes differ with the seed."""
    return _variant(name, seed % VARIANTS)


def translation(point: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = point
    return matrix


def blow_matrix(
    point: Floats, direction: Floats, radius: float, seed: int, depth: float = 1.0
) -> Floats:
    """The 4x4 matrix that lands a named brush on a point, turned at random about its travel.

    `depth` stretches it along that.
    """
    spin = np.random.default_rng(seed % 2**32).normal(size=3)
    matrix = translation(point)
    matrix[:3, :3] = basis(-direction, spin) * (radius, radius, radius * depth)
    return matrix


@lru_cache(maxsize=128)
def _variant(name: str, seed: int) -> Brush:
    return hull(SHAPES[name](np.random.default_rng(seed)))


def hull(outline: Floats) -> Brush:
    """The convex brush around some points."""
    mesh = bmesh.new()
    for point in outline:
        mesh.verts.new(point)
    bmesh.ops.convex_hull(mesh, input=list(mesh.verts))
    mesh.verts.index_update()
    points = np.array([vertex.co for vertex in mesh.verts])
    triangles = np.array([[vertex.index for vertex in face.verts] for face in mesh.faces])
    mesh.free()
    return Brush.of(points, triangles)


def fibonacci_sphere(count: int) -> Floats:
    """Points spread evenly over the unit sphere."""
    steps = np.arange(count)
    z = 1 - (2 * steps + 1) / count
    turns = steps * np.pi * (3 - np.sqrt(5))
    radii = np.sqrt(1 - z**2)
    return np.column_stack([np.cos(turns) * radii, np.sin(turns) * radii, z])


def _hammer(random: np.random.Generator) -> Floats:
    return normalized(fibonacci_sphere(56) + random.normal(0, 0.09, (56, 3))) * (1, 0.9, 0.5)


def _chisel(random: np.random.Generator) -> Floats:
    blade = [(x, 0, -0.55) for x in (-0.7, 0.7)]
    shank = [(x, y, 0.3) for x in (-0.85, 0.85) for y in (-0.42, 0.42)]
    return np.array(blade + shank) + random.normal(0, 0.02, (6, 3))


def _pick(random: np.random.Generator) -> Floats:
    turns = (np.arange(5) + random.uniform(-0.2, 0.2, 5)) * 2 * np.pi / 5
    collar = np.column_stack([0.55 * np.cos(turns), 0.55 * np.sin(turns), np.full(5, 0.25)])
    return np.vstack([collar, [(0, 0, -1), (0, 0, 0.6)]])


def _shard(random: np.random.Generator) -> Floats:
    directions = normalized(fibonacci_sphere(14) + random.normal(0, 0.22, (14, 3)))
    return directions * random.uniform(0.75, 1, (14, 1)) * (1, 0.8, 0.7)


SHAPES: dict[str, Callable[[np.random.Generator], Floats]] = {
    "hammer": _hammer,
    "chisel": _chisel,
    "pick": _pick,
    "shard": _shard,
    "sphere": lambda _: fibonacci_sphere(162),
}
