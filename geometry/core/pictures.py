"""Small shaded pictures of models, drawn without a GPU."""

from typing import NamedTuple

import numpy as np
from mathutils.geometry import tessellate_polygon

from . import palette
from .arrays import Floats, Ints, normalized, owners, ranges
from .mesh import FIRST_ARTIST_SLOT, Mesh
from .triangles import normals_of

SAMPLES = 2  # along each side of a pixel
MARGIN = 0.09  # of the picture, on each side
# Towards the viewer and the sun, for a model that faces +y.
EYE = normalized(np.array([-0.52, 0.8, 0.4]))
SUN = normalized(np.array([0.3, 0.62, 0.72]))
_SKY, _GROUND, _SUNLIGHT = 0.6, 0.32, 0.62  # linear light
_SHADOW_BIAS = 2.5  # samples of the shadow map, so that no face shades itself


class ColoredTriangles(NamedTuple):
    corners: Floats  # (n, 3, 3), counter-clockwise from outside
    colors: Floats  # (n, 3), sRGB

    @staticmethod
    def of(mesh: Mesh, image: Floats, materials: Floats) -> "ColoredTriangles":
        """A painted mesh, given its palette image and the (k, 3) colors of the artist's slots."""
        triangles, faces = _triangles_of(mesh)
        texels = np.floor(mesh.uvs[mesh.starts] % 1 * image.shape[1::-1]).astype(np.int64)
        colors = image[texels[:, 1] % len(image), texels[:, 0] % image.shape[1], :3]
        is_artists = mesh.slots >= FIRST_ARTIST_SLOT
        colors[is_artists] = materials[mesh.slots[is_artists] - FIRST_ARTIST_SLOT]
        return ColoredTriangles(mesh.points[triangles].astype(float), colors[faces])

    def lit(self, eye: Floats, sun: Floats) -> tuple[Floats, Floats]:
        """The (n, 3) linear light of each triangle's visible side: from the sky, and the sun."""
        normals = normalized(normals_of(self.corners))
        normals *= np.where(normals @ eye < 0, -1, 1)[:, None]
        sky, sunlight = np.interp(normals[:, 2], (-1, 1), (_GROUND, _SKY)), normals @ sun
        albedo = palette.linear(self.colors)
        return albedo * sky[:, None], albedo * _SUNLIGHT * sunlight.clip(0)[:, None]


class Backdrop(NamedTuple):
    """An endless wall or floor that fills a picture, and takes the model's shadow."""

    axis: int  # of its normal: 1 for a wall, 2 for a floor
    color: Floats  # sRGB
    hole: tuple[float, float, float] = 0, 0, 0  # in a wall: its half width, and how far down and up

    def behind(self, model: ColoredTriangles) -> ColoredTriangles:
        """The plane through the origin if it has a hole, and else one that touches the model."""
        points = model.corners.reshape(-1, 3)
        (half, below, above), far = self.hole, 20 * np.abs(points).max()
        level = 0.0 if half else min(points[:, self.axis].min(), 0) - 1e-5 * far
        inner = np.array([(-half, -below), (half, -below), (half, above), (-half, above)])
        outer = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * far
        inner_next, outer_next = np.roll([inner, outer], -1, axis=1)
        flat = np.hstack([[outer, outer_next, inner], [inner, outer_next, inner_next]])
        corners = np.insert(flat.swapaxes(0, 1), self.axis, level, axis=2)
        return ColoredTriangles(corners, np.tile(self.color, (len(corners), 1)))


def picture_of(model: ColoredTriangles, backdrop: Backdrop, size: int) -> Floats:
    """A (size, size, 3) three-quarter view of a model in sRGB, with its lowest row first."""
    side, corners = size * SAMPLES, model.corners
    if not corners.any():
        return np.tile(backdrop.color, (size, size, 1))
    scene = ColoredTriangles(*map(np.concatenate, zip(model, backdrop.behind(model), strict=True)))
    seen, from_sun = (_Projection.fitted(corners, way, side) for way in (EYE, SUN))
    depths, triangles = _rasterize(seen.of(scene.corners), side)
    y, x = np.divmod(np.arange(side * side), side)
    depths[triangles < 0] = 0  # seen through a hole that the model does not fill
    places = from_sun.of(seen.undone(np.column_stack([x + 0.5, y + 0.5, depths])))
    column, row = places[:, :2].T.clip(0, side - 1).astype(np.int64)
    nearest_to_sun = _rasterize(from_sun.of(corners), side)[0][row * side + column]
    is_sunny = places[:, 2] + _SHADOW_BIAS > nearest_to_sun
    sky, sun = scene.lit(EYE, SUN)
    shades = palette.srgb(np.vstack([sky, sky + sun]).clip(0, 1)).astype(np.float32)
    rows = shades.take(np.where(triangles < 0, len(sky) - 1, triangles + is_sunny * len(sky)), 0)
    rows = rows.reshape(side, side, 3)
    return np.mean([rows[y::SAMPLES, x::SAMPLES] for y, x in np.ndindex(SAMPLES, SAMPLES)], axis=0)


class _Projection(NamedTuple):
    """A parallel view. It gives x and y in samples, and a depth that grows towards the viewer."""

    matrix: Floats  # (3, 3), for points in rows
    offset: Floats

    @staticmethod
    def fitted(points: Floats, towards: Floats, side: int) -> "_Projection":
        right = normalized(np.cross((0, 0, 1), towards))
        axes = np.column_stack([right, np.cross(towards, right), towards])
        turned = points.reshape(-1, 3) @ axes
        low, high = turned.min(axis=0), turned.max(axis=0)
        scale = side * (1 - 2 * MARGIN) / max((high - low)[:2].max(), 1e-9)
        return _Projection(axes * scale, side / 2 - (low + high) / 2 * scale)

    def of(self, points: Floats) -> Floats:
        return points @ self.matrix + self.offset

    def undone(self, points: Floats) -> Floats:
        return (points - self.offset) @ np.linalg.inv(self.matrix)


def _rasterize(corners: Floats, side: int) -> tuple[Floats, Ints]:
    """The depth and the number of the nearest triangle at each sample, row by row; -1 for none."""
    normals = normals_of(corners)
    ys = np.ceil(corners[..., 1] - 0.5).clip(0, side)
    first, stop = ys.min(axis=1), ys.max(axis=1)
    heights = np.where(np.abs(normals[:, 2]) > 1e-9, stop - first, 0).astype(np.int64)
    # Each triangle is cut into one span for each row of samples that it crosses.
    triangle, y = owners(heights), ranges(first.astype(np.int64), heights)
    start, end = corners[triangle], np.roll(corners, -1, axis=1)[triangle]
    below, above = y[:, None] + 0.5 - start[..., 1], end[..., 1] - y[:, None] - 0.5
    crosses = (below >= 0) == (above > 0)
    xs = start[..., 0] + (end - start)[..., 0] * below / np.where(crosses, below + above, 1)
    xs = np.ceil(xs - 0.5).clip(0, side).astype(np.int64)
    left = np.where(crosses, xs, side).min(axis=1)
    widths = (np.where(crosses, xs, 0).max(axis=1) - left).clip(0)
    slope_x, slope_y = (-normals[triangle, :2] / normals[triangle, 2:]).T
    at_zero = start[:, 0, 2] + slope_y * below[:, 0] + slope_x * (0.5 - start[:, 0, 0])

    span, x = owners(widths), ranges(left, widths)
    sample, depth = y[span] * side + x, at_zero[span] + slope_x[span] * x
    depths, nearest = np.full(side * side, -np.inf), np.full(side * side, -1)
    np.maximum.at(depths, sample, depth)
    in_front = depth == depths[sample]
    nearest[sample[in_front]] = triangle[span[in_front]]
    return depths, nearest


def _triangles_of(mesh: Mesh) -> tuple[Ints, Ints]:
    """The (n, 3) points of a mesh's triangles, and the face of each."""
    corners, faces = mesh.fans()
    # A fan covers a concave face wrongly, which shows in a triangle that is turned over.
    normals = normals_of(mesh.points[mesh.corners[corners]])
    is_turned = (faces[1:] == faces[:-1]) & ((normals[1:] * normals[:-1]).sum(axis=1) < 0)
    for face in np.unique(faces[1:][is_turned]):
        ring = mesh.corners_of(face[None])
        found = ring[np.array(tessellate_polygon([mesh.points[mesh.corners[ring]].tolist()]))]
        corners[faces == face] = np.resize(found, (len(ring) - 2, 3))
    return mesh.corners[corners], faces
