"""What the kernel remembers about a mesh between cuts."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from ..core.arrays import Bools, Floats, Ints, owners, ranges
from ..core.mesh import Mesh
from ..core.steps import Steps, stepwise
from ..core.triangles import areas_of, distinct_of, gather, is_among
from .bodies import Bodies, find_bodies
from .boxes import box_of, boxes_of_triangles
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
        offsets = tessellation - mesh.starts.take(faces)[:, None]
        points, (triangles, flipped, extra) = mesh.points.astype(np.float32).astype(float), repaired
        flipped = flipped ^ ((bodies.volumes < 0) & ~bodies.sheets)[bodies.labels]
        flipped_areas: Any = np.zeros(len(bodies.areas))
        if flipped.any():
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
        self.has_polygons = len(faces) > len(mesh.sizes)
        # Each face has a slot. The mesh has them in order, without those that it has dropped.
        self._slots, self._slot_count = GrowableArray(faces), len(mesh.sizes)
        self._dropped_slots = np.empty(0, int)
        self._dead_slots: list[Ints] = []  # which it has until `follow_result`
        self.is_posed = False
        # Whether (2, n) triangles, which meet at (2, n) sides, may be merged if they are flat.
        self.in_one_facet: Callable[[Ints, Ints], Bools] | None = None

    @property
    def needs_rebuild(self) -> bool:
        """Whether it holds so many dead triangles that a new one would serve better."""
        alive = self.alive.values
        return bool(2 * np.count_nonzero(alive) + SPARE_TRIANGLES < len(alive))

    def corners(self, triangles: Ints) -> Floats:
        return gather(self.points.values, gather(self.triangles.values, triangles))

    def near(self, box: Floats) -> Ints:
        """The triangles whose boxes touch a (2, 3) box."""
        found = self.grid.near(box)
        return found[self.alive.values.take(found)]

    def whole_faces(self, triangles: Ints) -> Ints:
        """The given triangles and the others of their faces, in order."""
        if not self.has_polygons:
            return distinct_of(triangles)
        known = self._slots.values
        faces = distinct_of(known[triangles])
        starts = np.searchsorted(known, faces)
        return ranges(starts, np.searchsorted(known, faces, "right") - starts)

    def faces_of(self, triangles: Ints) -> Ints:
        """The index that each triangle's face has in the mesh now."""
        slots, dropped = self._slots.values.take(triangles), self._dropped_slots
        return slots - dropped.searchsorted(slots) if len(dropped) else slots

    def surface(self, triangles: Ints) -> Ints:
        """Those of some triangles that are no duplicates, fins or inner walls."""
        return triangles[~self.extra.values[triangles]]

    def at_vertices(self, triangles: Ints, vertices: Ints) -> Ints:
        """Those of some triangles that have one of some vertices, which may not be made yet."""
        is_chosen = np.zeros(len(self.points.values) + 1, bool)
        is_chosen.put(vertices, True, mode="clip")
        chosen = is_chosen.take(gather(self.triangles.values, triangles))
        return triangles[chosen[:, 0] | chosen[:, 1] | chosen[:, 2]]

    def neighbors(self, triangles: Ints) -> Ints:
        """The other triangles that share a vertex with some, in order."""
        if len(triangles) == 0:
            return triangles
        vertices = gather(self.triangles.values, triangles).ravel()
        found = self.near(box_of(gather(self.points.values, vertices)))
        found = np.sort(self.at_vertices(found, vertices))
        return found[~is_among(found, triangles, len(self.alive.values))]

    def corners_in(self, mesh: Mesh, triangles: Ints) -> Ints:
        """The mesh's (n, 3) corners of some triangles."""
        starts = mesh.starts[self.faces_of(triangles)]
        return starts[:, None] + gather(self.offsets.values, triangles)

    def vertices_in(self, mesh: Mesh, triangles: Ints) -> Ints:
        """A vertex of the mesh at each point of some triangles. Other points get any one."""
        corners = np.zeros(len(self.points.values), int)
        corners[gather(self.triangles.values, triangles).ravel()] = np.arange(3 * len(triangles))
        chosen = triangles.take(corners // 3)
        offsets = self.offsets.values.take(3 * chosen + corners % 3)
        return mesh.corners.take(mesh.starts.take(self.faces_of(chosen)) + offsets)

    def at(self, points: Floats) -> "Solid":
        """The same solid on other points, to be measured. It cannot be searched or cut."""
        moved = copy(self)
        moved.points = GrowableArray(points.astype(float))
        return moved

    def move_to(self, points: Floats) -> None:
        """Give every vertex another place."""
        self.points = GrowableArray(points.astype(np.float32).astype(float))
        boxes = boxes_of_triangles(points.astype(np.float32), self.triangles.values)
        boxes[:, :, ~self.alive.values] = np.nan
        self.grid.refit(boxes)

    def follow_result(self, refilling: int = 0) -> None:
        """Number the faces as the mesh does once it is without those that were replaced.

        They are dropped, or else the last `refilling` faces, which are no fewer, take their places.
        """
        if self._dead_slots:
            dead = distinct_of(np.concatenate(self._dead_slots))
            if refilling:
                first, self._slot_count = self._slot_count - refilling, self._slot_count - len(dead)
                self._slots.values[-refilling:] = np.append(
                    dead, np.arange(first, self._slot_count)
                )
            else:
                self._dropped_slots = np.sort(np.append(self._dropped_slots, dead), kind="stable")
        self._dead_slots, self.in_one_facet = [], None

    def replace(self, removed: Ints, patch: CutPatch) -> None:
        """Mark whole faces dead, and append each of the patch's triangles as a face."""
        count = len(patch.triangles)
        self.alive.values[removed] = False
        self._dead_slots.append(self._slots.values[removed])
        self.points.extend(patch.points[patch.vertices >= len(self.points.values)])
        self.triangles.extend(patch.vertices[patch.triangles])
        self.offsets.extend(turned(np.arange(3)[None].repeat(count, 0), patch.flipped))
        self.bodies.extend(patch.bodies)
        self.flipped.extend(patch.flipped)
        self.extra.extend(patch.extra)
        self.alive.extend(np.ones(count, bool))
        self._slots.extend(self._slot_count + np.arange(count))
        self._slot_count += count
        self.grid.add(boxes_of_triangles(patch.points, patch.triangles))


@stepwise
def solid_of(mesh: Mesh, tessellation: Ints, flipped: Bools | None = None) -> Steps[Solid]:
    """A mesh's solid. `tessellation` is each triangle's three corners, face by face.

    Given which triangles are `flipped`, the mesh is taken to need no other repair.
    """
    points, grid = mesh.points.astype(np.float32).astype(float), HashGrid()
    triangles, extra = mesh.corners[tessellation].astype(int), np.zeros(len(tessellation), bool)
    if flipped is None:
        triangles, flipped, extra = repair(points, triangles)
    yield 0.3
    bodies = find_bodies(points, turned(triangles, flipped), ~extra)
    yield 0.6
    grid.add(boxes_of_triangles(mesh.points.astype(np.float32), triangles))
    yield 0.9
    return Solid(mesh, tessellation, (triangles, flipped, extra), bodies, grid)
