"""The objects that an engine receives: one for each thing, with its parts as children."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, normalized
from ...geometry.core.instancing import MeshLibrary
from ...geometry.core.mesh import NORMALS, Attribute
from ...geometry.core.steps import Steps, between
from ..boss.rig import rig_of
from ..carve.transforms import world_matrix
from ..common.evaluated import is_plain
from ..common.meshes import read_vectors
from ..common.model_meshes import read_model, set_materials
from . import motion
from .collision import collision_parts
from .fights import BakedBody, bodies_to_join
from .materials import ExportMaterials
from .options import ANIMATED, ExportOptions
from .scratch import Repeats, ScratchData
from .sources import MeshPart, new_mesh, parts_of, rest_mesh

_SMALL_FACES = 64  # Copies of a mesh as small as a tuft are cheaper merged than as objects.
_SHEAR_SLACK = 1e-5


class ObjectCopier:
    """Makes one copy of each object, with its name and its origin."""

    def __init__(self, scratch: ScratchData, options: ExportOptions, shift: Floats) -> None:
        self._scratch, self._options, self._shift = scratch, options, shift
        self._materials = ExportMaterials(scratch, options)
        self._shared: dict[Any, Any] = {}  # the copy of each mesh that several objects may show

    def add_all(self, sources: list[Any]) -> Steps[None]:
        options = self._options
        sources = [obj for obj in sources if obj.type != "CAMERA" or options.format in ANIMATED]
        motions = (yield from between(0, 0.3, motion.record(sources))) if options.animation else {}
        bodies = bodies_to_join(motions)
        joined = {obj for body in bodies for obj in body.objects}
        work = [self._add_body(body) for body in bodies]
        work += [self._add_source(obj, motions.get(obj)) for obj in sources if obj not in joined]
        ends = np.cumsum([0, *[len(sources)] * len(bodies), *[1] * (len(work) - len(bodies))])
        shares = np.interp(ends, (0, ends[-1] or 1), (0.3 * bool(motions), 1)).tolist()
        for steps, (start, end) in zip(work, pairwise(shares), strict=True):
            yield from between(start, end, steps)

    def _add_body(self, body: BakedBody) -> Steps[None]:
        mesh, joints = yield from between(0, 0.8, body.skin(self._scratch))
        if mesh:
            self._materials.replace(mesh)
            _transform(mesh, body.in_rig)
            root = self._root(body.objects[0], mesh, Matrix())
            self._scratch.request_name(mesh, body.objects[0].name)
            yield from between(0.8, 1, body.add_rig(root, joints, self._shift, self._scratch))

    def _add_source(self, source: Any, recorded: motion.RecordedMotion | None) -> Steps[None]:
        yield 0
        if recorded is None:
            if not motion.is_keyed_hidden(source):
                yield from self._add(source, self._shift @ world_matrix(source))
        elif rig_of(source):
            self._add_skinned(source, recorded)
        elif root := (yield from self._add(source, np.eye(4))):
            motion.write(root, recorded, self._shift, self._scratch)

    def _add_skinned(self, source: Any, recorded: motion.RecordedMotion) -> None:
        mesh = rest_mesh(source, self._scratch)
        if mesh.polygons:
            self._materials.replace(mesh)
            _transform(mesh, np.linalg.solve(world_matrix(rig_of(source)), world_matrix(source)))
            root = self._root(source, mesh, Matrix())
            motion.write_skinned(root, source, recorded, self._shift, self._scratch)

    def _add(self, source: Any, world: Floats) -> Steps[Any]:
        """Gives the copy, or None if the object shows nothing."""
        scratch, options = self._scratch, self._options
        placement, shear = _without_shear(world)
        if source.type == "CAMERA":
            location, rotation, _ = placement.decompose()
            return self._root(source, source.data, Matrix.LocRotScale(location, rotation, None))
        can_share = is_plain(source) and (shear == np.eye(4)).all() and not options.collision
        key = (source.data, *(slot.material for slot in source.material_slots))
        if can_share and key in self._shared:
            return self._root(source, self._shared[key], placement)
        parts = yield from between(0, 0.3, parts_of(source, scratch, options))
        if not parts:
            return None
        if not options.instances:
            parts = [_merged(part, scratch) for part in parts]
        solids = []
        if options.collision:
            solids = yield from between(0.3, 0.4, collision_parts(source, parts, scratch, options))
        for done, part in enumerate(parts):  # The first is a terrain's ground, and the most work.
            yield from between(*(0.9, 0.9) if done else (0.4, 0.9), self._materials.bake(part.mesh))
        body = next((part for part in parts if not part.name and len(part.places) == 1), None)
        root = self._root(source, body and body.mesh, placement)
        for group, paint in ((parts, self._materials.replace), (solids, self._make_solid)):
            for part in group:
                name, places = f"{source.name} {part.name}".strip(), shear @ part.places
                scratch.request_name(part.mesh, name)
                matrix = np.eye(4)
                if len(places) == 1 and not part.is_scattered:
                    matrix, places = places[0], matrix[None]
                self._finish(part, paint, matrix)
                if part is not body:
                    self._add_copies(name, part.mesh, places, root)
        if can_share:
            self._shared[key] = root.data
        return root

    def _finish(self, part: MeshPart, paint: Callable[[Any], None], matrix: Floats) -> None:
        """Paint and move a part's mesh: now, or each of its batches as it comes."""

        def finished(share: float) -> float:
            paint(part.mesh)
            _transform(part.mesh, matrix)
            return share

        if part.stream:
            self._scratch.streams[part.mesh] = map(finished, part.stream)
        else:
            finished(1)

    def _make_solid(self, mesh: Any) -> None:
        # Without UVs and hard edges, an exporter has no reason to split a vertex.
        for name in [a.name for a in mesh.attributes if not (a.is_required or a.is_internal)]:
            mesh.attributes.remove(mesh.attributes[name])
        set_materials(mesh, [self._materials.collision()])

    def _add_copies(self, name: str, mesh: Any, places: Floats, root: Any) -> None:
        """Add one object for all places. Copies that are not instances go under an empty."""
        scratch = self._scratch
        if len(places) == 1:
            scratch.add(name, mesh, root).matrix_basis = Matrix(places[0].tolist())
        elif self._options.instances:
            scratch.copies[scratch.add(name, mesh, root)] = Repeats(name, places)
        else:
            first = scratch.add(f"{name} 1", mesh, scratch.add(name, None, root))
            first.matrix_basis = Matrix(places[0].tolist())
            scratch.copies[first] = Repeats(name, places)

    def _root(self, source: Any, data: Any, placement: Matrix) -> Any:
        root = self._scratch.add(source.name, data)
        root.matrix_basis = placement
        self._scratch.request_name(root, source.name)
        return root


def _transform(mesh: Any, matrix: Floats) -> None:
    if not np.allclose(matrix, np.eye(4), atol=1e-6):
        mesh.transform(Matrix(matrix.tolist()))
        if np.linalg.det(matrix) < 0:
            mesh.flip_normals()


def _without_shear(world: Floats) -> tuple[Matrix, Floats]:
    """A transform that an object can hold, and what is left for its mesh."""
    placement = Matrix.LocRotScale(*Matrix(world.tolist()).decompose())
    shear = np.linalg.solve(np.array(placement), world)
    is_sheared = np.abs(shear - np.eye(4))[:3, :3].max() > _SHEAR_SLACK
    return placement, shear if is_sheared else np.eye(4)


def _merged(part: MeshPart, scratch: ScratchData) -> MeshPart:
    """The copies of a small enough part as one mesh."""
    count = len(part.places)
    if count == 1 or len(part.mesh.polygons) > _SMALL_FACES:
        return part
    model = read_model(part.mesh)
    copies = MeshLibrary([model]).copy(np.zeros(count, int), np.zeros((count, 1), int)).mesh
    turns, shifts = part.places[:, :3, :3].transpose(0, 2, 1), part.places[:, None, :3, 3]
    points = (model.points @ turns + shifts).reshape(-1, 3)
    normals = normalized(read_vectors(part.mesh.corner_normals, "vector") @ turns).reshape(-1, 3)
    attributes = {NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals)}
    merged = copies.at(points).with_attributes(attributes)
    return MeshPart(part.name, new_mesh(scratch, merged, list(part.mesh.materials)))
