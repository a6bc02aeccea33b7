"""Painted polygon meshes on arrays, and stamping many copies of them at once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import palette
from .arrays import Bools, Floats, Ints, owners, ranges, starts_of
from .hashing import checksum_of

PALETTE_SLOT = 0
GLOW_SLOT = 1
FIRST_ARTIST_SLOT = 2
UNTINTED = -1


@dataclass(frozen=True, eq=False)
class Model:
    """A polygon mesh whose points may be in any basis: x, y, z, or weights of control points."""

    points: Floats  # (n, d)
    corners: Ints  # (c,), each face's points, counter-clockwise from outside
    uvs: Floats  # (c, 2)
    sizes: Ints  # (f,)
    slots: Ints  # (f,), the material: the palette, its glowing twin, or one of the artist's
    smooth: Bools  # (f,)
    grassy: Bools  # (f,), whether grass and flowers can grow on the face
    tints: Ints  # (f,), which of a copy's paints replaces the face's hue, or UNTINTED

    @staticmethod
    def join(models: Sequence[Model]) -> Model:
        offsets = starts_of(np.array([len(model.points) for model in models]))
        arrays = {
            field.name: np.concatenate([getattr(model, field.name) for model in models])
            for field in fields(Model)
        }
        arrays["corners"] += np.repeat(offsets, [len(model.corners) for model in models])
        return Model(**arrays)

    @staticmethod
    def sheet(rows: Floats, paints: ArrayLike, *, keep: ArrayLike = True) -> Model:
        """The quads between (a, b, 3) points, seen from the front with a upward and b to the right.

        `paints` and `keep` broadcast to the (a - 1, b - 1) quads. Those with no area are left out.
        """
        ids = np.arange(rows.shape[0] * rows.shape[1]).reshape(rows.shape[:2])
        quads = np.stack([ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]], axis=-1)
        areas = np.cross(rows[1:, 1:] - rows[:-1, :-1], rows[1:, :-1] - rows[:-1, 1:])
        kept = (np.abs(areas).max(axis=-1) > 1e-9) & np.asarray(keep, bool)
        used, corners = np.unique(quads[kept].ravel(), return_inverse=True)
        count = len(corners) // 4
        return Model(
            points=rows.reshape(-1, 3)[used],
            corners=corners,
            uvs=palette.uvs_of(np.repeat(np.broadcast_to(paints, kept.shape)[kept], 4)),
            sizes=np.full(count, 4),
            slots=np.full(count, PALETTE_SLOT),
            smooth=np.zeros(count, bool),
            grassy=np.zeros(count, bool),
            tints=np.full(count, UNTINTED),
        )

    def checksum(self) -> int:
        return checksum_of(getattr(self, field.name) for field in fields(self))

    def at(self, points: Floats) -> Model:
        """The same faces on other points."""
        return replace(self, points=points)

    def flipped(self) -> Model:
        """Inside out. Each face keeps its first corner, and so the way that it is triangulated."""
        start = np.repeat(starts_of(self.sizes), self.sizes)
        order = start + (start - np.arange(len(self.corners))) % np.repeat(self.sizes, self.sizes)
        return replace(self, corners=self.corners[order], uvs=self.uvs[order])

    def next_corners(self) -> Ints:
        """For each corner, the index of the one that follows it round its face."""
        following = np.arange(1, len(self.corners) + 1)
        following[np.cumsum(self.sizes) - 1] = starts_of(self.sizes)
        return following

    def paints(self, faces: Ints | slice = slice(None)) -> Ints:
        """Each face's paint at full intensity; -1 where it has an artist's material."""
        paints = palette.paints_at(self.uvs[starts_of(self.sizes)[faces]])
        return np.where(self.slots[faces] < FIRST_ARTIST_SLOT, paints, -1)

    def welded(self, keys: Ints) -> Model:
        """Points with equal (n, k) keys become one."""
        order = np.lexsort(keys.T)
        is_first = np.ones(len(order), bool)
        is_first[1:] = (np.diff(keys[order], axis=0) != 0).any(axis=1)
        merged = np.empty(len(order), np.int64)
        merged[order] = np.cumsum(is_first) - 1
        return replace(self, points=self.points[order[is_first]], corners=merged[self.corners])


class Stamped(NamedTuple):
    """Copies of models, still in their own basis."""

    model: Model
    copy_of_point: Ints
    first_corners: Ints  # for each copy


class Shelf:
    """Models stored end to end, so that any list of them is copied without a loop."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.stock = Model.join(models)
        self._counts = np.array([[len(m.points), len(m.corners), len(m.sizes)] for m in models])
        self._starts = np.cumsum(self._counts, axis=0) - self._counts

    def stamp(self, ids: Ints, paints: Ints) -> Stamped:
        """A copy of each model in `ids`. Row i of `paints` tints copy i."""
        stock, counts, starts = self.stock, self._counts[ids], self._starts[ids]
        firsts = np.cumsum(counts, axis=0) - counts
        points, corners, faces = (ranges(starts[:, i], counts[:, i]) for i in range(3))
        sizes, tints = stock.sizes[faces], stock.tints[faces]

        uvs = stock.uvs.take(corners, axis=0)
        tinted = np.flatnonzero(tints != UNTINTED)
        hues = palette.uvs_of(paints)[..., 0][owners(counts[:, 2])[tinted], tints[tinted]]
        uvs[ranges(starts_of(sizes)[tinted], sizes[tinted]), 0] = np.repeat(hues, sizes[tinted])

        model = Model(
            points=stock.points.take(points, axis=0),
            corners=stock.corners[corners] + np.repeat(firsts[:, 0] - starts[:, 0], counts[:, 1]),
            uvs=uvs,
            sizes=sizes,
            slots=stock.slots[faces],
            smooth=stock.smooth[faces],
            grassy=stock.grassy[faces],
            tints=tints,
        )
        return Stamped(model, owners(counts[:, 0]), firsts[:, 1])
