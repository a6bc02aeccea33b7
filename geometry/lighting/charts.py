"""Cutting a mesh into charts: patches of faces that lie flat without overlapping themselves."""

from typing import NamedTuple

import numpy as np

from ..carve.boxes import boxes_of, overlapping_pairs
from ..core import triangles as tri
from ..core.arrays import Bools, Floats, Ints, lengths, normalized, owners
from ..core.hashing import row_hashes
from ..core.mesh import Mesh

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_LEANING = np.array([1, 1.01, 1.5, 1, 1.01, 1.5])  # Slopes go with the ground round them.
_CREASE = np.cos(np.radians(35))
_GRAZING = 0.3  # the cosine under which a face is too steep for its chart's plane
_PRECISION = 4e-6  # of the largest coordinate
_LEAST_FILL, _FEW_FACES = 0.3, 8  # A chart of more faces that fills less of its box is split.
_ROUNDS = 12


class Charts(NamedTuple):
    numbers: Ints  # (c,), each corner's chart
    places: Floats  # (c, 2), each corner in its chart's box, from 0 to 1
    sizes: Floats  # (k, 2), of each chart's box, in the mesh's units


def charts_of(mesh: Mesh, triangles: Ints) -> Charts:
    """The charts of a mesh whose faces are made of (n, 3) triangles of corners, in their order."""
    surface = _ChartedMesh(mesh, triangles)
    links, faces = surface.links, np.arange(len(mesh.sizes))
    numbers, places = np.zeros(len(mesh.corners), np.int32), np.zeros((len(mesh.corners), 2), "f")
    sizes: list[Floats] = []
    while len(faces):
        labels = tri.components(len(mesh.sizes), *links)
        used, charts = tri.renumbered(labels[faces], len(labels))
        corners, of_corners = mesh.corners_of(faces), charts.repeat(mesh.sizes[faces])
        flat, size = surface.flattened(faces, charts)
        places[corners] = flat[:, :2] / size[of_corners, :2]
        overlaps = surface.overlaps(faces, charts, flat, links)
        is_sparse = tri.totals(charts, surface.areas[faces]) < _LEAST_FILL * size[:, 0] * size[:, 1]
        is_bad = overlaps | is_sparse & (np.bincount(charts) > _FEW_FACES)
        numbers[corners] = (sum(map(len, sizes)) + np.cumsum(~is_bad) - 1)[of_corners]
        sizes.append(size[~is_bad, :2])
        # A chart is halved across its length, or across its depth if it overlaps.
        along = np.where(overlaps[of_corners], flat[:, 2], flat[:, 0])
        middles = tri.totals(owners(mesh.sizes[faces]), along) / mesh.sizes[faces]
        halves = np.full(len(labels), -1)
        halves[faces] = middles > (tri.totals(charts, middles) / np.bincount(charts))[charts]
        is_halved = tri.is_among(
            used, labels[links[0, np.diff(halves[links].T)[:, 0] != 0]], len(labels)
        )
        halves[faces[~(is_bad & is_halved & (len(sizes) < _ROUNDS))[charts]]] = -1
        links = links[:, (halves[links[0]] == halves[links[1]]) & (halves[links[0]] >= 0)]
        faces = faces[is_bad[charts]]
    return Charts(numbers, places, np.concatenate(sizes))


class _ChartedMesh:
    """What does not change while a mesh's charts are split."""

    def __init__(self, mesh: Mesh, triangles: Ints) -> None:
        self._mesh, self._triangles = mesh, triangles
        self._at = at = mesh.points[mesh.corners].astype(float)
        self._gap = max(_PRECISION * float(np.abs(mesh.points).max()), 1e-12)
        self._face_of = owners(mesh.sizes - 2)  # each triangle
        vectors = tri.totals(self._face_of, tri.normals_of(at[triangles])) / 2
        self.areas, self._normals = lengths(vectors), normalized(vectors)
        self._axes = (self._normals @ _AXES.T * _LEANING).argmax(axis=1)
        following = mesh.next_corners()
        self._sides = at[following] - at
        _, _, welded = tri.equal_rows(row_hashes(np.rint(mesh.points / self._gap).astype("f") + 0))
        starts, ends = welded[mesh.corners], welded[mesh.corners[following]]
        one, other, _ = tri.equal_rows(tri.edge_keys(starts, ends))
        a, b = links = owners(mesh.sizes)[np.array([one, other])]
        is_joined = (starts[one] == ends[other]) & (starts[one] != ends[one])
        is_joined &= self._axes[a] == self._axes[b]
        is_joined &= tri.dot(self._normals[a], self._normals[b]) > _CREASE
        self.links = links[:, is_joined]  # (2, n) faces that may share a chart
        # A chart lies along its longest side, which should be at its rim and not a diagonal.
        self._sides[np.append(one[is_joined], other[is_joined])] *= 1e-3

    def flattened(self, faces: Ints, charts: Ints) -> tuple[Floats, Floats]:
        """The faces' corners along, across and out of their charts, and the charts' sizes."""
        mesh, normals = self._mesh, self._normals[faces]
        outward = normalized(tri.totals(charts, normals * self.areas[faces, None]))
        steep = tri.dot(normals, outward[charts]) < _GRAZING
        outward[charts[steep]] = _AXES[self._axes[faces[steep]]]
        corners, charts = mesh.corners_of(faces), charts.repeat(mesh.sizes[faces])
        order = np.argsort(charts, kind="stable")
        firsts = np.flatnonzero(np.diff(charts[order], prepend=-1))
        sides = self._sides[corners]
        side_lengths = lengths(sides)
        is_longest = side_lengths == np.maximum.reduceat(side_lengths[order], firsts)[charts]
        longest = np.zeros_like(outward)
        longest[charts[is_longest]] = sides[is_longest]
        across = normalized(tri.cross(outward, longest))
        at = self._at[corners]
        axes = tri.cross(across, outward), across, outward
        flat = np.column_stack([tri.dot(at, axis[charts]) for axis in axes])
        flat -= np.minimum.reduceat(flat[order], firsts)[charts]
        return flat, np.maximum(np.maximum.reduceat(flat[order], firsts), self._gap)

    def overlaps(self, faces: Ints, charts: Ints, flat: Floats, links: Ints) -> Bools:
        """Whether each chart covers a place twice. If it does, a face at its rim is there."""
        mesh, count = self._mesh, len(self._mesh.sizes)
        chart_of, plane = np.zeros(count, int), np.zeros((len(mesh.corners), 2))
        chart_of[faces], plane[mesh.corners_of(faces)] = charts, flat[:, :2]
        neighbors = np.bincount(links.ravel(), minlength=count)
        chosen = np.flatnonzero(neighbors[self._face_of])
        face_of, corners = self._face_of[chosen], plane[self._triangles[chosen]]
        boxes = boxes_of(corners) + np.array([self._gap, -self._gap])[:, None, None]
        boxes = np.concatenate([boxes, np.tile(chart_of[face_of], (2, 1, 1))], axis=1)
        rim = np.flatnonzero((neighbors < mesh.sizes)[face_of])
        a, b = overlapping_pairs(boxes[..., rim], boxes)
        a, b = (each[face_of[rim[a]] != face_of[b]] for each in (rim[a], b))
        for _ in range(2):
            near = ~_is_outside(corners[a], corners[b], 2 * self._gap)
            a, b = b[near], a[near]
        return tri.is_among(np.arange(charts.max() + 1), chart_of[face_of[a]], charts.max() + 1)


def _is_outside(first: Floats, second: Floats, gap: float) -> Bools:
    """Whether each of the second (n, 3, 2) triangles lies beyond a side of the first."""
    found = np.zeros(len(first), bool)
    for k in range(3):
        x, y = (first[:, (k + 1) % 3] - first[:, k]).T[..., None]
        offsets = second - first[:, k, None]
        found |= tri.all_three(x * offsets[..., 1] - y * offsets[..., 0] <= gap * np.hypot(x, y))
    return found
