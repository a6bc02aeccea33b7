"""What the kernel remembers about a mesh between cuts."""

import numpy as np

from ..core.arrays import Floats, Ints, lengths, owners, ranges, starts_of
from ..core.triangles import distinct, gather, normals_of
from .bodies import find_bodies
from .boxes import boxes_of, touching
from .growing import Growing
from .hash_grid import HashGrid
from .model import Model
from .patch import Patch
from .repair import repair, turned

SPARE_TRIANGLES = 20_000


class Solid:
    """A mesh as welded, outward-facing triangles, sorted into bodies and filed in a hash grid.

    Its numbers never change: a cut marks triangles dead and appends new ones, at a cost that
    depends on the cut alone. Each array below is a `Growing` with one row per triangle.
    """

    def __init__(self, model: Model, tessellation: Ints | None = None) -> None:
        """`tessellation` is each triangle's three corners, face by face (None: fans)."""
        faces = owners(model.sizes() - 2)
        offsets = _fans(model) if tessellation is None else tessellation - model.starts[faces, None]
        points = model.points.astype(float)
        triangles, flipped, extra = repair(
            points, model.corner_verts[model.starts[faces, None] + offsets].astype(int)
        )
        bodies = find_bodies(points, turned(triangles, flipped), ~extra)
        flipped = flipped ^ ((bodies.volumes < 0) & ~bodies.sheets)[bodies.labels]
        corners = gather(points, triangles)
        flipped_areas = np.bincount(bodies.labels, lengths(normals_of(corners)) * flipped) / 2

        self.has_wires = not np.bincount(model.corner_edges, minlength=len(model.edges)).all()
        self.sheets = bodies.sheets
        self.inside_out = flipped_areas > bodies.areas / 2
        self.points = Growing(points)
        self.triangles = Growing(turned(triangles, flipped).astype(np.int32))
        self.offsets = Growing(turned(offsets, flipped).astype(np.int32))  # within the face
        self.bodies = Growing(bodies.labels.astype(np.int32))
        self.flipped = Growing(flipped)
        self.extra = Growing(extra)
        self.alive = Growing(np.ones(len(faces), bool))
        self.grid = HashGrid()
        self.grid.add(boxes_of(corners))
        self._faces = Growing(faces)
        self._dead_faces = np.empty(0, int)

    @property
    def is_worn(self) -> bool:
        """Whether it holds so many dead triangles that a new one would serve better."""
        return 2 * len(self._dead_faces) > len(self.alive.values) + SPARE_TRIANGLES

    def corners(self, triangles: Ints) -> Floats:
        return gather(self.points.values, gather(self.triangles.values, triangles))

    def near(self, box: Floats) -> Ints:
        """The triangles whose boxes touch a (2, 3) box."""
        found = self.grid.near(box)
        found = found[self.alive.values[found]]
        return found[touching(boxes_of(self.corners(found)), box)]

    def whole_faces(self, triangles: Ints) -> Ints:
        """These triangles and the others of their faces, in order."""
        known = self._faces.values
        faces = distinct(np.sort(known[triangles]))
        if known[-1] + 1 == len(known):  # Every face is a triangle.
            return faces
        starts = np.searchsorted(known, faces)
        return ranges(starts, np.searchsorted(known, faces, "right") - starts)

    def faces_of(self, triangles: Ints) -> Ints:
        """The index that each triangle's face has in the mesh now."""
        faces = self._faces.values[triangles]
        return faces - np.searchsorted(self._dead_faces, faces)

    def of_body(self, body: int) -> Ints:
        return np.flatnonzero((self.bodies.values == body) & self.alive.values)

    def replace(self, removed: Ints, patch: Patch) -> None:
        """Follow `splice`, which drops whole faces and appends the patch's triangles."""
        count = len(patch.triangles)
        self.alive.values[removed] = False
        dead = np.append(self._dead_faces, distinct(np.sort(self._faces.values[removed])))
        self._dead_faces = np.sort(dead, kind="stable")
        self.points.extend(patch.points[patch.vertices >= len(self.points.values)])
        self.triangles.extend(patch.vertices[patch.triangles])
        self.offsets.extend(turned(np.tile(np.arange(3), (count, 1)), patch.flipped))
        self.bodies.extend(patch.bodies)
        self.flipped.extend(patch.flipped)
        self.extra.extend(patch.extra)
        self.alive.extend(np.ones(count, bool))
        self._faces.extend(self._faces.values[-1] + 1 + np.arange(count))
        self.grid.add(boxes_of(gather(patch.points, patch.triangles)))


def _fans(model: Model) -> Ints:
    counts = model.sizes() - 2
    steps = np.arange(counts.sum()) - np.repeat(starts_of(counts), counts)
    return np.column_stack([np.zeros_like(steps), steps + 1, steps + 2])
