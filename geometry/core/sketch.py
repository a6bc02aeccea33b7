"""Modelling by code: a few primitives that add painted faces to a model."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import palette
from .arrays import Floats, normalized
from .mesh import GLOW_SLOT, PALETTE_SLOT, Mesh

Span: TypeAlias = tuple[float, float]
Point: TypeAlias = Sequence[float] | Floats


class Sketch:
    """A model being drawn. Points have `width` coordinates; the solids need x, y and z."""

    def __init__(self, width: int = 3) -> None:
        self._points: list[Floats] = [np.empty((0, width))]
        self._point_count = 0
        self._faces: list[list[int]] = []
        self._paints: list[int] = []
        self._smooth: list[bool] = []
        self._models: list[Mesh] = []

    def __bool__(self) -> bool:
        return bool(self._faces or self._models)

    def model(self) -> Mesh:
        sizes = np.array([len(face) for face in self._faces], np.int64)
        paints = np.array(self._paints, np.int64)
        glows = palette.material_of(paints) == palette.Material.GLASS
        drawn = Mesh.painted(
            points=np.concatenate(self._points),
            corners=np.array([corner for face in self._faces for corner in face], np.int64),
            uvs=palette.uvs_of(np.repeat(paints, sizes)),
            sizes=sizes,
            slots=np.where(glows, GLOW_SLOT, PALETTE_SLOT),
            smooth=np.array(self._smooth, bool),
        )
        return Mesh.join([drawn, *self._models]) if self._models else drawn

    def add(self, model: Mesh) -> None:
        self._models.append(model)

    def face(self, points: ArrayLike, paint: int) -> None:
        self._add_face(self._add_points(points).tolist(), paint)

    def loft(
        self,
        rings: ArrayLike,
        paints: ArrayLike,
        *,
        closed: bool = True,
        caps: tuple[int | None, int | None] = (None, None),
        smooth: bool = False,
    ) -> None:
        """Skin (a, b, width) rings that run counter-clockwise as seen from beyond the last one.

        `paints` broadcasts to the (a - 1, b) quads, and `caps` paints the two ends.
        """
        rings = np.asarray(rings, dtype=float)
        count, around, width = rings.shape
        ids = self._add_points(rings.reshape(-1, width)).reshape(count, around).tolist()
        quad_paints = np.broadcast_to(paints, (count - 1, around if closed else around - 1))
        for (i, j), paint in np.ndenumerate(quad_paints):
            after = (j + 1) % around
            quad = [ids[i][j], ids[i][after], ids[i + 1][after], ids[i + 1][j]]
            self._add_face(quad, int(paint), smooth)
        for ring, cap in zip((ids[0][::-1], ids[-1]), caps, strict=True):
            if cap is not None:
                self._add_face(ring, cap)

    def box(self, x: Span, y: Span, z: Span, paint: int) -> None:
        plan = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
        self.loft([[(*xy, height) for xy in plan] for height in z], paint, caps=(paint, paint))

    def lathe(
        self,
        profile: Sequence[Span],
        paints: int | Sequence[int],
        *,
        sides: int = 8,
        at: Point = (0, 0, 0),
        smooth: bool = False,
    ) -> None:
        """Turn (radius, z) pairs, listed from the bottom up, about a vertical axis."""
        angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
        circle = np.stack([np.cos(angles), np.sin(angles), np.zeros(sides)], axis=1)
        rings = [circle * radius + (0, 0, z) + at for radius, z in profile]
        bands = np.atleast_1d(paints)
        self.loft(rings, bands[:, None], caps=(int(bands[0]), int(bands[-1])), smooth=smooth)

    def ball(self, center: Point, radius: float, paint: int, *, stretch: float = 1.0) -> None:
        """A round lump, darker below. Small ones get fewer faces."""
        bands, sides = (5, 8) if radius > 0.06 else (3, 5)
        angles = np.linspace(0.14, 0.88, bands + 1) * np.pi
        profile = [(radius * np.sin(a), -radius * stretch * np.cos(a)) for a in angles]
        shades = np.round(np.linspace(-1.4, 1.2, bands)).astype(int)
        self.lathe(profile, (paint + shades).tolist(), sides=sides, at=center, smooth=True)

    def beam(self, path: ArrayLike, thickness: float, paint: int) -> None:
        """A square bar along a path."""
        points = np.asarray(path, dtype=float)
        along = normalized(np.gradient(points, axis=0))
        upright = abs(normalized(points[-1] - points[0])[2]) > 0.95
        side = normalized(np.cross((0, 1, 0) if upright else (0, 0, 1), along))
        up = np.cross(along, side)
        corners = np.stack([-side - up, side - up, side + up, up - side], axis=1)
        self.loft(points[:, None] + corners * thickness / 2, paint, caps=(paint, paint))

    def plate(self, outline: ArrayLike, y: Span, paint: int) -> None:
        """A slab facing +y, from an outline as `facing` takes it. Its back is left open."""
        self.loft([facing(outline, depth) for depth in y], paint, caps=(None, paint))

    def _add_points(self, points: ArrayLike) -> np.ndarray:
        self._points.append(np.asarray(points, dtype=float))
        first = self._point_count
        self._point_count += len(self._points[-1])
        return np.arange(first, self._point_count)

    def _add_face(self, corners: list[int], paint: int, smooth: bool = False) -> None:
        self._faces.append(corners)
        self._paints.append(paint)
        self._smooth.append(smooth)


def facing(outline: ArrayLike, y: float) -> Floats:
    """Stand a counter-clockwise (right, up) outline upright at depth `y`, to be seen from +y."""
    right, up = np.asarray(outline, dtype=float).T
    return np.stack([-right, np.full(len(up), y), up], axis=1)


def rectangle(across: Span, up: Span) -> Floats:
    (left, right), (bottom, top) = across, up
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def arched(half_width: float, bottom: float, top: float) -> Floats:
    """The outline of an opening with a round head."""
    angles = np.linspace(0, np.pi, 6)
    head = half_width * np.stack([np.cos(angles), np.sin(angles) - 1], axis=1) + (0, top)
    return np.concatenate([[(-half_width, bottom), (half_width, bottom)], head])


def disc(radius: float, height: float = 0.0, sides: int = 10) -> Floats:
    angles = np.arange(sides) * 2 * np.pi / sides
    return radius * np.stack([np.cos(angles), np.sin(angles)], axis=1) + (0, height)
