"""Leaves for a tree: round puffs, the skirts of conifers, single leaves and drawn polygons."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Floats, Ints, lengths, normalized
from ..core.mesh import Mesh
from ..core.palette import LEAVES
from .smooth_meshes import smooth_mesh, spindle_faces
from .turtle import FoliageShape, Polygon

PUFF_STRETCH = 0.85
BURIED = 0.85  # of a puff's radius: what is nearer to its center cannot be seen
PUFF_FLOOR = -0.4  # below this, a puff buries nothing

# Profiles from the bottom up, both ends on the axis: radius, height, depth of scallops, and shade.
_PUFF = np.array(
    [
        (0.00, -0.72, 0.0, -3.5),
        (0.66, -0.52, 0.5, -3.2),
        (0.93, -0.56, 1.0, 0.2),
        (1.00, -0.12, 0.5, -0.2),
        (0.90, 0.38, 0.25, 0.4),
        (0.56, 0.82, 0.1, 1.2),
        (0.00, 1.00, 0.0, 1.6),
    ]
)
_SKIRT = np.array(
    [
        (0.00, 0.20, 0.0, -5.0),
        (0.80, -0.03, 0.9, -3.4),
        (1.00, 0.02, 1.0, 1.0),
        (0.90, 0.14, 0.9, 1.2),
        (0.55, 0.44, 0.5, -0.5),
        (0.22, 0.78, 0.2, -1.6),
        (0.00, 1.00, 0.0, -0.5),
    ]
)
_LOBE = (0.7, -0.42, -0.12)  # a notch, then a rounded tip
# A leaf along z with its face to y: a ring round its middle, then its stalk and its tip.
_LEAF = np.array([(3, 0, 5), (0, 0.6, 5), (-3, 0, 5), (0, -0.4, 5), (0, 0, 0), (0, -1, 10)]) / 10


def puffs(shapes: Sequence[FoliageShape], *, detail: int) -> Iterator[Mesh]:
    """~P(radius, stretch). Puffs stay nearly upright, and lose the faces that others bury."""
    if not shapes:
        return
    centers = np.array([shape.position for shape in shapes], float)
    radii, stretches = np.array([_sizes(shape, 1.0, PUFF_STRETCH) for shape in shapes]).T
    axes = np.column_stack([radii, radii, radii * stretches])
    bottom, top = (centers - axes)[:, 2].min(), (centers + axes)[:, 2].max()
    outward = (centers - centers.mean(axis=0)) / (top - bottom) * (1, 1, 0)
    for index, shape in enumerate(shapes):
        lobes = max(4, round((2 * detail - 1) * np.sqrt(radii[index] / radii.max())))
        local, faces, shades = _scalloped(_PUFF, lobes, (0.13, 0.26), phase=2.4 * index)
        local[:, 2] -= local @ outward[index] * 0.45
        points = centers[index] + axes[index] * local
        near = lengths(centers - centers[index]) < (axes + axes[index]).max(axis=1)
        near[index] = False
        within = (points[:, None] - centers[near]) / axes[near]
        is_buried = (lengths(within) < BURIED) & (within[..., 2] > PUFF_FLOOR)
        faces = faces[~is_buried[faces].all(axis=1).any(axis=1)]
        shades = shades + 2.4 * ((points[:, 2] - bottom) / (top - bottom) - 0.5)
        if len(faces):
            yield smooth_mesh(points, faces, _paint(shape.paint), shades)


def skirt(shape: FoliageShape, *, detail: int) -> Mesh:
    """~C(radius, height): one tier of a conifer, round the turtle's heading."""
    radius, height = _sizes(shape, 1.0, 1.3 * _sizes(shape, 1.0)[0])
    local, faces, shades = _scalloped(_SKIRT, 2 * detail, (0.2, 0.1), phase=40 * radius)
    points = _placed(local * (radius, radius, height), shape)
    return smooth_mesh(points, faces, _paint(shape.paint), shades)


def leaf(shape: FoliageShape) -> Mesh:
    """~L(length, width): a leaf along the turtle's heading."""
    length, width = _sizes(shape, 1.0, 0.6 * _sizes(shape, 1.0)[0])
    points = _LEAF * (width / 0.6, length, length)
    shades = (0.5, 1, 0.5, -1, -1.5, 1.5)
    return smooth_mesh(_placed(points, shape), spindle_faces(1, 4), _paint(shape.paint), shades)


def polygon_leaf(polygon: Polygon, thickness: float) -> Iterator[Mesh]:
    """A polygon that the turtle drew, with two sides, since game engines draw only fronts."""
    outline = np.array(polygon.points, float).reshape(-1, 3)
    outline = outline[lengths(outline - np.roll(outline, 1, axis=0)) > thickness]
    if len(outline) < 3:
        return
    center = outline.mean(axis=0)
    spokes = outline - center
    bulge = normalized(np.cross(spokes, np.roll(spokes, -1, axis=0)).sum(axis=0)) * thickness
    points = np.vstack([outline, center - bulge, center + bulge])
    model = smooth_mesh(points, spindle_faces(1, len(outline)), _paint(polygon.paint), 0.0)
    model.smooth[:] = False
    yield model


def _paint(paint: int | None) -> int:
    return LEAVES if paint is None else paint


def _sizes(shape: FoliageShape, *defaults: float) -> list[float]:
    given = [*shape.sizes, *defaults[len(shape.sizes) :]]
    return [max(abs(size), 1e-6) for size in given[: len(defaults)]]


def _placed(points: Floats, shape: FoliageShape) -> Floats:
    return points @ np.array(shape.turn.to_matrix()).T + np.array(shape.position)


def _scalloped(
    profile: Floats, lobes: int, notch: tuple[float, float], *, phase: float
) -> tuple[Floats, Ints, Floats]:
    """A turned profile's points, faces and shades. `notch` is a scallop's depth and height."""
    count = np.arange(3 * lobes)
    angles = count * 2 * np.pi / len(count) + phase
    notches = np.tile(_LOBE, lobes)
    sway = (np.sin(2 * angles + phase) + np.sin(3 * angles - 1.7 * phase)) / 6
    reach, rise, scallop, shade = profile[1:-1].T[..., None]
    radii = reach * (1 + scallop * notch[0] * (sway - notches))
    heights = rise + scallop * notch[1] * (sway + notches)
    rings = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights], axis=-1)
    ends = profile[[0, -1]]
    points = np.vstack([rings.reshape(-1, 3), ends[:, 1:2] * (0, 0, 1)])
    shades = np.append(shade - 1.6 * scallop * notches, ends[:, 3])
    return points, spindle_faces(len(rings), len(count)), shades
