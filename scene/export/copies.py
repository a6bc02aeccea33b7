"""The objects that an engine receives: one for each thing, with its parts as children."""

from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, normalized
from ...geometry.core.instancing import MeshLibrary
from ...geometry.core.mesh import NORMALS, Attribute
from ..boss.rig import rig_of
from ..building.api import building_of, is_building
from ..carve.transforms import world_matrix
from ..common.meshes import read_vectors
from ..common.model_meshes import read_model, set_materials
from ..terrain import is_terrain
from . import motion
from .materials import ExportMaterials
from .options import ANIMATED, GLTF, ExportOptions
from .scratch import ScratchData
from .sources import MeshPart, building_mesh, is_plain, new_mesh, parts_of, rest_mesh

COLLISION_SUFFIX = "-colonly"  # which Godot turns into a static body
_SMALL_FACES = 64  # Copies of a mesh as small as a tuft are cheaper merged than as objects.
_SHEAR_SLACK = 1e-5


class ObjectCopier:
    """Makes one copy of each object, with its name and its origin."""

    def __init__(self, scratch: ScratchData, options: ExportOptions, shift: Floats) -> None:
        self._scratch, self._options, self._shift = scratch, options, shift
        self._materials = ExportMaterials(scratch, options)
        self._shared: dict[Any, Any] = {}  # the copy of each mesh that several objects may show

    def add_all(self, sources: list[Any]) -> None:
        options = self._options
        sources = [obj for obj in sources if obj.type != "CAMERA" or options.format in ANIMATED]
        from_zero = options.format in GLTF
        motions = motion.record(sources, from_zero=from_zero) if options.animation else {}
        # Movers first: glTF renumbers the nodes after an instance, but not their animation.
        for source, recorded in motions.items():
            if recorded.poses:
                self._add_skinned(source, recorded)
            elif root := self._add(source, np.eye(4), moves=True):
                motion.write(root, recorded, self._shift, self._scratch)
        for source in sources:
            if source not in motions and not motion.is_keyed_hidden(source):
                self._add(source, self._shift @ world_matrix(source))

    def _add_skinned(self, source: Any, recorded: motion.RecordedMotion) -> None:
        mesh = rest_mesh(source, self._scratch)
        if mesh.polygons:
            self._materials.replace(mesh)
            _transform(mesh, np.linalg.solve(world_matrix(rig_of(source)), world_matrix(source)))
            root = self._root(source, mesh, Matrix())
            motion.write_skinned(root, source, recorded, self._shift, self._scratch)

    def _add(self, source: Any, world: Floats, *, moves: bool = False) -> Any:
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
        most_faces = (np.inf if moves else 0) if options.instances else _SMALL_FACES
        parts = [_merged(part, most_faces, scratch) for part in parts_of(source, scratch, options)]
        if not parts:
            return None
        solids = _collision_meshes(source, parts, scratch) if options.collision else []
        for part in parts:
            self._materials.replace(part.mesh)
        for part in solids:
            set_materials(part.mesh, [self._materials.collision()])
        body = next((part for part in parts if not part.name and len(part.places) == 1), None)
        root = self._root(source, body and body.mesh, placement)
        for part in (*parts, *solids):
            name, places = f"{source.name} {part.name}".strip(), shear @ part.places
            scratch.request_name(part.mesh, name)
            if len(places) == 1 and not part.is_scattered:
                _transform(part.mesh, places[0])
                places = np.eye(4)[None]
            if part is not body:
                _add_copies(name, part.mesh, places, root, scratch)
        if can_share:
            self._shared[key] = root.data
        return root

    def _root(self, source: Any, data: Any, placement: Matrix) -> Any:
        root = self._scratch.add(source.name, data)
        root.matrix_basis = placement
        self._scratch.request_name(root, source.name)
        return root


def _add_copies(name: str, mesh: Any, places: Floats, root: Any, scratch: ScratchData) -> None:
    """Add an object for each place. Several go under an empty, which glTF can instance."""
    parent = root if len(places) == 1 else scratch.add(name, None, root)
    for index, place in enumerate(places.tolist()):
        copy = scratch.add(name if parent == root else f"{name} {index + 1}", mesh, parent)
        copy.matrix_basis = Matrix(place)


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


def _merged(part: MeshPart, most_faces: float, scratch: ScratchData) -> MeshPart:
    """The copies of a small enough part as one mesh."""
    count = len(part.places)
    if count == 1 or len(part.mesh.polygons) > most_faces:
        return part
    model = read_model(part.mesh)
    copies = MeshLibrary([model]).copy(np.zeros(count, int), np.zeros((count, 1), int)).mesh
    turns, shifts = part.places[:, :3, :3].transpose(0, 2, 1), part.places[:, None, :3, 3]
    points = (model.points @ turns + shifts).reshape(-1, 3)
    normals = normalized(read_vectors(part.mesh.corner_normals, "vector") @ turns).reshape(-1, 3)
    attributes = {NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals)}
    merged = copies.at(points).with_attributes(attributes)
    return MeshPart(part.name, new_mesh(scratch, merged, list(part.mesh.materials)))


def _collision_meshes(source: Any, parts: list[MeshPart], scratch: ScratchData) -> list[MeshPart]:
    """A building's bare shell, a terrain's ground and road, and anything else as it is."""
    if is_building(source):
        solids = [MeshPart("", building_mesh(building_of(source), scratch, details=False))]
    else:
        wanted = ("", "Road") if is_terrain(source) else ("",)
        solids = [replace(p, mesh=scratch.own(p.mesh.copy())) for p in parts if p.name in wanted]
    for part in solids:
        part.name = f"{part.name} Collision{COLLISION_SUFFIX}".strip()
        # Without UVs and hard edges, an exporter has no reason to split a vertex.
        for name in [a.name for a in part.mesh.attributes if not (a.is_required or a.is_internal)]:
            part.mesh.attributes.remove(part.mesh.attributes[name])
    return solids
