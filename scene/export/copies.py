"""The objects that an engine receives: one for each thing, with its parts as children."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from mathutils import Matrix

from ...geometry.core.arrays import Floats, normalized
from ...geometry.core.instancing import MeshLibrary
from ...geometry.core.mesh import NORMALS, Attribute
from ...geometry.core.steps import Steps, between
from ..boss.rig import ancestry, rig_of
from ..carve.transforms import world_matrix
from ..common.evaluated import is_plain
from ..common.meshes import read_vectors
from ..common.model_meshes import read_model, set_materials
from ..store.wrapper import kind_of
from ..terrain import is_terrain
from .animation import motion
from .animation.character_copies import CharacterCopier
from .animation.characters import Character, characters_among, record_scene
from .animation.fights import BakedBody, bodies_to_join
from .choosing import is_bare_empty
from .hierarchy import ParentCopy, can_be_parent, parents_first, without_shear
from .level.bodies import (
    MESH_PART,
    RigidPiece,
    has_static_collider,
    hull_name,
    is_simulated,
    rigid_pieces,
)
from .level.collision import collider_extras, collider_name, collision_parts, unpainted
from .level.tiles import TileNodes, far_forest
from .look.culling import may_have_sheets
from .look.materials import ExportMaterials
from .options import ANIMATED, ExportOptions
from .properties import custom_properties
from .scratch import Repeats, ScratchData
from .sources import MeshPart, new_mesh, parts_of, rest_mesh, tile_size_in, transform_mesh

_SMALL_FACES = 64  # Copies of a mesh as small as a tuft are cheaper merged than as objects.


class ObjectCopier:
    """Makes one copy of each object, with its name and its origin."""

    def __init__(self, scratch: ScratchData, options: ExportOptions, shift: Floats) -> None:
        self._scratch, self._options, self._shift = scratch, options, shift
        self._materials = ExportMaterials(scratch, options)
        self._shared: dict[Any, Any] = {}  # the copy of each mesh that several objects may show
        self.roots: dict[Any, Any] = {}  # the copy of each object
        self._parents: dict[Any, ParentCopy] = {}
        self._pieces: dict[Any, RigidPiece] = {}
        self._characters = CharacterCopier(scratch, options, self._materials, self._root, self._add)

    def add_all(self, sources: list[Any]) -> Steps[None]:
        options = self._options
        sources = [obj for obj in sources if obj.type != "CAMERA" or options.format in ANIMATED]
        characters, motions = characters_among(sources, options), {}
        if options.animation:
            keyed = [obj for obj in sources if not is_simulated(obj, options)]
            motions = yield from between(0, 0.3, record_scene(keyed, characters))
        still, start = [obj for obj in sources if obj not in motions], 0.3 * bool(motions)
        self._pieces = yield from between(start, start, rigid_pieces(still, options))
        bodies = bodies_to_join(motions)
        joined = {obj for body in bodies for obj in body.objects}
        joined |= {obj for character in characters.values() for obj in character.members}
        work = [self._add_body(body) for body in bodies]
        others = parents_first([obj for obj in sources if obj not in joined] + [*characters])
        work += [self._add_source(obj, motions.get(obj), characters.get(obj)) for obj in others]
        ends = np.cumsum([0, *[len(sources)] * len(bodies), *[1] * len(others)])
        shares = np.interp(ends, (0, ends[-1] or 1), (start, 1)).tolist()
        for steps, span in zip(work, pairwise(shares), strict=True):
            yield from between(*span, steps)
        for source, root in self.roots.items():
            if extras := custom_properties(source) | self._scratch.extras.get(root, {}):
                self._scratch.extras[root] = extras

    def _add_body(self, body: BakedBody) -> Steps[None]:
        mesh, joints = yield from between(0, 0.8, body.skin(self._scratch))
        if mesh:
            self._materials.replace(mesh)
            transform_mesh(mesh, body.in_rig)
            root = self._root(body.objects[0], mesh, Matrix())
            self._scratch.request_name(mesh, body.objects[0].name)
            yield from between(0.8, 1, body.add_rig(root, joints, self._shift, self._scratch))

    def _add_source(
        self, source: Any, recorded: motion.RecordedMotion | None, character: Character | None
    ) -> Steps[None]:
        yield 0
        if recorded is None and motion.is_keyed_hidden(source):
            return
        if recorded and rig_of(source):
            self._add_skinned(source, recorded)
            return
        parent = next(filter(None, map(self._parent_for, ancestry(source))), None)
        if piece := self._pieces.get(source):
            yield from self._add_piece(source, piece, parent)
            return
        local = parent.local_motion(source, recorded) if parent else recorded
        shift = np.eye(4) if parent else self._shift
        above = parent.world if parent else np.linalg.inv(shift)
        place = np.eye(4) if local else np.linalg.solve(above, world_matrix(source))
        adding = self._characters.add(character, place, recorded) if character else None
        if root := (yield from adding or self._add(source, place)):
            root.parent = parent and parent.obj
            if local:
                motion.write(root, local, shift, self._scratch)
            if can_be_parent(recorded):
                world = world_matrix(source) if local else above @ np.array(root.matrix_basis)
                self._parents[source] = ParentCopy(root, world, recorded)
            if character:
                yield from self._characters.add_clips(character, above)

    def _parent_for(self, obj: Any) -> ParentCopy | None:
        """An object's copy or, if it has none, what it hangs on in a character."""
        return self._parents.get(obj) or self._characters.parent_for(obj)

    def _add_piece(self, source: Any, piece: RigidPiece, parent: ParentCopy | None) -> Steps[None]:
        scratch, options = self._scratch, self._options
        if parent and not np.allclose(parent.world[:3, :3] @ parent.world[:3, :3].T, np.eye(3)):
            parent = None  # A body must not be scaled.
        above = parent.world if parent else np.linalg.inv(self._shift)
        root = self._root(source, None, Matrix(np.linalg.solve(above, piece.place).tolist()))
        root.parent, scratch.extras[root] = parent and parent.obj, piece.extras
        self._parents[source] = ParentCopy(root, piece.present_place)
        for part in (yield from between(0, 0.3, parts_of(source, scratch, options))):
            yield from between(0.3, 1, self._materials.bake(part.mesh))
            placed = replace(part, name=part.name or MESH_PART, places=piece.in_place @ part.places)
            finished = self._finished(placed, self._materials.replace, source.name)
            self._add_copies(finished, source.name, root)
        hull = MeshPart("", new_mesh(scratch, unpainted(piece.hull), []))
        extras = {"stonewright": "collision", "shape": "convex"}
        self._add_collider(hull, hull_name(source.name, options), root, extras)

    def _add_skinned(self, source: Any, recorded: motion.RecordedMotion) -> None:
        mesh = rest_mesh(source, self._scratch)
        if mesh.polygons:
            self._materials.replace(mesh)
            transform_mesh(
                mesh, np.linalg.solve(world_matrix(rig_of(source)), world_matrix(source))
            )
            root = self._root(source, mesh, Matrix())
            motion.write_skinned(root, source, recorded, self._shift, self._scratch)

    def _add(self, source: Any, matrix: Floats) -> Steps[Any]:
        """Gives the copy, or None if the object shows nothing."""
        scratch, options = self._scratch, self._options
        placement, shear = without_shear(matrix)
        if is_bare_empty(source):
            return self._root(source, None, placement)
        if source.type == "CAMERA":
            location, rotation, _ = placement.decompose()
            return self._root(source, source.data, Matrix.LocRotScale(location, rotation, None))
        can_share = is_plain(source) and (shear == np.eye(4)).all() and not options.collision
        key = (source.data, *(slot.material for slot in source.material_slots))
        if can_share and key in self._shared:
            return self._root(source, self._shared[key], placement)
        parts = yield from between(0, 0.3, parts_of(source, scratch, options))
        if not parts:  # A path or a bare parent still says something.
            is_kept = not kind_of(source) and (custom_properties(source) or source.children)
            return self._root(source, None, placement) if is_kept else None
        solids = []
        if has_static_collider(source, options):
            solids = yield from between(0.3, 0.4, collision_parts(source, parts, scratch, options))
        tile_size = tile_size_in(source, options)
        if not (options.has_gpu_instances or (tile_size and is_terrain(source))):
            parts = [_merged(part, scratch) for part in parts]
        parts = [replace(part, places=shear @ part.places) for part in parts]
        if tile_size and is_terrain(source) and options.has_far_versions:
            trees = [part for part in parts if part.is_scattered]
            parts += yield from between(0.4, 0.4, far_forest(trees, tile_size, scratch))
        for done, part in enumerate(parts):  # The first is a terrain's ground, and the most work.
            yield from between(*(0.9, 0.9) if done else (0.4, 0.9), self._materials.bake(part.mesh))
        body = None if tile_size else next(filter(_is_body, parts), None)
        root = self._root(source, body and body.mesh, placement)
        tiles = TileNodes(root, source, scratch, options)
        paint = partial(self._materials.replace, has_sheets=may_have_sheets(source))
        for part in parts:
            finished = self._finished(part, paint, source.name)
            if tiles.holds(part):
                yield from between(0.9, 0.9, tiles.add(finished))
            elif part is not body:
                self._add_copies(finished, source.name, root)
        for part in solids:
            solid = replace(part, name="", places=shear @ part.places)
            name = collider_name(source.name, part, options)
            self._add_collider(solid, name, root, collider_extras(source))
        if can_share:
            self._shared[key] = root.data
        return root

    def _finished(self, part: MeshPart, paint: Callable[[Any], None], owner: str) -> MeshPart:
        """Paint a part's mesh, and move it if it has one place: now, or each batch as it comes."""
        matrix, places = np.eye(4), part.places
        if len(places) == 1 and not part.is_scattered:
            matrix, places = places[0], matrix[None]

        def finished(share: float) -> float:
            paint(part.mesh)
            transform_mesh(part.mesh, matrix)
            return share

        self._scratch.request_name(part.mesh, part.title(owner))
        if part.stream:
            self._scratch.streams[part.mesh] = map(finished, part.stream)
        else:
            finished(1)
        return replace(part, places=places)

    def _add_collider(self, part: MeshPart, name: str, root: Any, extras: dict[str, Any]) -> None:
        node = self._scratch.add(name, self._finished(part, self._make_solid, name).mesh, root)
        self._scratch.request_name(node, name)
        self._scratch.extras[node] = extras

    def _make_solid(self, mesh: Any) -> None:
        # Without UVs and hard edges, an exporter has no reason to split a vertex.
        for name in [a.name for a in mesh.attributes if not (a.is_required or a.is_internal)]:
            mesh.attributes.remove(mesh.attributes[name])
        set_materials(mesh, [self._materials.collision()])

    def _add_copies(self, part: MeshPart, owner: str, root: Any) -> None:
        """Add one object for all places. Copies that are not instances go under an empty."""
        scratch, name, count = self._scratch, part.title(owner), len(part.places)
        if count > 1 and not self._options.has_gpu_instances:
            root = scratch.add(name, None, root)
            scratch.extras[root] = {"stonewright": "copies"}
        scratch.add_repeated(part.mesh, Repeats(name, part.places, [root] * count))

    def _root(self, source: Any, data: Any, placement: Matrix) -> Any:
        root = self.roots[source] = self._scratch.add(source.name, data)
        root.matrix_basis = placement
        self._scratch.request_name(root, source.name)
        return root


def _is_body(part: MeshPart) -> bool:
    return not part.name and len(part.places) == 1


def _merged(part: MeshPart, scratch: ScratchData) -> MeshPart:
    """The copies of a small enough part as one mesh."""
    count = len(part.places)
    if count == 1 or part.stream or len(part.mesh.polygons) > _SMALL_FACES:
        return part
    model = read_model(part.mesh)
    copies = MeshLibrary([model]).copy(np.zeros(count, int), np.zeros((count, 1), int)).mesh
    turns, shifts = part.places[:, :3, :3].transpose(0, 2, 1), part.places[:, None, :3, 3]
    points = (model.points @ turns + shifts).reshape(-1, 3)
    normals = normalized(read_vectors(part.mesh.corner_normals, "vector") @ turns).reshape(-1, 3)
    attributes = {NORMALS: Attribute("CORNER", "FLOAT_VECTOR", normals)}
    merged = copies.at(points).with_attributes(attributes)
    return MeshPart(part.name, new_mesh(scratch, merged, list(part.mesh.materials)))
