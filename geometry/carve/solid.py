"""What the kernel remembers about a mesh between cuts."""

import numpy as np

from ..core.arrays import Bools, Floats, Ints, owners, ranges
from ..core.mesh import Mesh
from ..core.steps import Steps, stepwise
from ..core.triangles import areas_of, distinct, gather
from .bodies import Bodies, find_bodies
from .boxes import boxes_of, touching
from .growable import GrowableArray
from .hash_grid import HashGrid
from .patch import CutPatch
from .repair import repair, turned

SPARE_TRIANGLES = 20_000


class Solid:
    """A mesh as welded, outward-facing triangles, sorted into bodies and filed in a hash grid.

    Its numbers never change: a cut marks triangles dead and appends new ones, at a cost that
    depends on the cut alone. `points` has a row for each vertex, `sheets` and `inside_out` one
    for each body, and the other arrays one for each triangle.
    """

    def __init__(
        self,
        mesh: Mesh,
        tessellation: Ints,
        repaired: tuple[Ints, Bools, Bools],
        bodies: Bodies,
        grid: HashGrid,
    ) -> None:
        """`solid_of` works out the last three."""
        faces = owners(mesh.sizes - 2)
        offsets = tessellation - mesh.starts[faces, None]
        points, (triangles, flipped, extra) = mesh.points.astype(float), repaired
        flipped = flipped ^ ((bodies.volumes < 0) & ~bodies.sheets)[bodies.labels]
        areas = areas_of(gather(points, triangles[flipped]))
        flipped_areas = np.bincount(bodies.labels[flipped], areas, len(bodies.areas))

        self.has_wires = not np.bincount(mesh.corner_edges, minlength=len(mesh.edges)).all()
        self.sheets = bodies.sheets
        self.inside_out = flipped_areas > bodies.areas / 2
        self.points = GrowableArray(points)
        self.triangles = GrowableArray(turned(triangles, flipped).astype(np.int32))
        self.offsets = GrowableArray(turned(offsets, flipped).astype(np.int32))  # within the face
        self.bodies = GrowableArray(bodies.labels.astype(np.int32))
        self.flipped = GrowableArray(flipped)
        self.extra = GrowableArray(extra)
        self.alive = GrowableArray(np.ones(len(faces), bool))
        self.grid = grid
        self._faces = GrowableArray(faces)
        self._dead_faces = np.empty(0, int)

    @property
    def needs_rebuild(self) -> bool:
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
        """The given triangles and the others of their faces, in order."""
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

    def surface(self, triangles: Ints) -> Ints:
        """Those of some triangles that are no duplicates, fins or inner walls."""
        return triangles[~self.extra.values[triangles]]

    def replace(self, removed: Ints, patch: CutPatch) -> None:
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


@stepwise
def solid_of(mesh: Mesh, tessellation: Ints) -> Steps[Solid]:
    """A mesh's solid. `tessellation` is each triangle's three corners, face by face."""
    points, grid = mesh.points.astype(float), HashGrid()
    triangles, flipped, extra = repair(points, mesh.corners[tessellation].astype(int))
    yield 0.3
    bodies = find_bodies(points, turned(triangles, flipped), ~extra)
    yield 0.6
    grid.add(boxes_of(gather(points, triangles)))
    yield 0.9
    return Solid(mesh, tessellation, (triangles, flipped, extra), bodies, grid)
