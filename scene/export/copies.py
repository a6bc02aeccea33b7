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
from ..boss.rig_meshes import rig_under
from ..building.api import is_building
from ..carve.transforms import world_matrix
from ..common.evaluated import is_plain
from ..common.meshes import read_vectors
from ..common.model_meshes import read_model
from ..ruins.api import WATER_MARK
from ..store.wrapper import kind_of
from ..terrain import is_terrain
from ..terrain.display import CLIFFS
from .animation import motion
from .animation.character_copies import CharacterCopier
from .animation.characters import Character, characters_among, record_scene
from .animation.fights import BakedBody, bodies_to_join
from .choosing import is_bare_empty
from .hierarchy import ParentCopy, can_be_parent, parents_first, without_shear
from .instanced import is_collection_instance, members_of
from .level.bodies import (
    MESH_PART,
    RigidPiece,
    has_static_collider,
    hull_name,
    is_simulated,
    rigid_pieces,
)
from .level.collision import collider_extras, collider_name, collision_parts, make_solid, unpainted
from .level.names import chosen_suffix, fitted
from .level.tiles import TileNodes, far_forest
from .level.unscaled import PendingCollider, add_colliders
from .look.culling import may_have_sheets
from .look.materials import ExportMaterials
from .options import ANIMATED, ExportOptions
from .properties import custom_properties
from .scratch import CopiedThing, Repeats, ScratchData
from .sources import MeshPart, new_mesh, parts_of, rest_mesh, tile_size_in, transform_mesh

_SMALL_FACES = 64  # Copies of a mesh as small as a tuft are cheaper merged than as objects.


class ObjectCopier:
    """Makes one copy of each object, with its name and its origin."""

    def __init__(self, scratch: ScratchData, options: ExportOptions, shift: Floats) -> None:
        self._scratch, self._options, self._shift = scratch, options, shift
        self._materials = ExportMaterials(scratch, options)
        # The copy of each mesh that several objects may show, and its finished colliders.
        self._shared: dict[Any, tuple[Any, list[MeshPart]]] = {}
        self._colliders: list[PendingCollider] = []
        self._rigs: set[Any] = set()  # that arrive with their bones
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
        self._rigs = {rig for rig, each in characters.items() if each.clips or rig in motions}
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
        add_colliders(self._colliders, self._scratch)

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
        name = hull_name(source.name, options)
        hull = MeshPart("", new_mesh(scratch, unpainted(piece.hull), []))
        extras = {"stonewright": "collision", "shape": "convex"}
        mesh = self._finished(hull, self._make_solid, name).mesh
        self._colliders.append(PendingCollider(name, mesh, root, hull.places, extras))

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
        is_carried = rig_under(source) in self._rigs and not source.rigid_body
        is_solid = has_static_collider(source, self._options) and not is_carried
        if root := (yield from self._copy(source, source.name, matrix, is_solid=is_solid)):
            self.roots[source] = root
        return root

    def _copy(self, source: Any, name: str, matrix: Floats, *, is_solid: bool) -> Steps[Any]:
        scratch, options = self._scratch, self._options
        placement, shear = without_shear(matrix)
        if source.type == "CAMERA":
            location, rotation, _ = placement.decompose()
            return self._node(
                source, name, source.data, Matrix.LocRotScale(location, rotation, None)
            )
        if is_bare_empty(source) or is_collection_instance(source):
            root = self._node(source, name, None, placement)
            yield from self._add_members(source, root, shear, is_solid=is_solid)
            return root
        is_solid = is_solid and not chosen_suffix(source, options)
        # A level's own walls must darken each other, which copies of one mesh cannot.
        can_share = (shear == np.eye(4)).all() and not (options.collision and options.occlusion)
        materials = (slot.material for slot in source.material_slots)
        key = (source.data if is_plain(source) else source, is_solid, *materials)
        if can_share and key in self._shared:
            mesh, solids = self._shared[key]
            root = self._node(source, name, mesh, placement)
            self._add_colliders(solids, source, root)
            return root
        parts = yield from between(0, 0.3, parts_of(source, scratch, options))
        if not parts:  # A path or a bare parent still says something.
            is_kept = not kind_of(source) and (custom_properties(source) or source.children)
            return self._node(source, name, None, placement) if is_kept else None
        solids = []
        if is_solid:
            solids = yield from between(0.3, 0.4, collision_parts(source, parts, scratch, options))
        tile_size = tile_size_in(source, options)
        if not (options.has_gpu_instances or (tile_size and is_terrain(source))):
            parts = [_merged(part, scratch) for part in parts]
        parts = [replace(part, places=shear @ part.places) for part in parts]
        if tile_size and is_terrain(source) and options.has_far_versions:
            trees = [part for part in parts if part.is_scattered]
            parts += yield from between(0.4, 0.4, far_forest(trees, tile_size, scratch))
        for done, part in enumerate(parts):  # The first is a terrain's ground, and the most work.
            baking = self._materials.bake(part.mesh, has_overhangs=part.name.lower() == CLIFFS)
            yield from between(*(0.9, 0.9) if done else (0.4, 0.9), baking)
        body = None if tile_size else next(filter(_is_body, parts), None)
        root = self._node(source, name, body and body.mesh, placement)
        if is_building(source) or is_terrain(source):
            scratch.things[root] = CopiedThing(source, shear)
        tiles = TileNodes(root, source, scratch, options)
        paint = partial(self._materials.replace, has_sheets=may_have_sheets(source))
        for part in parts:
            finished = self._finished(part, partial(paint, is_far=part.is_far), name)
            if tiles.holds(part):
                yield from between(0.9, 0.9, tiles.add(finished))
            elif part is not body:
                self._add_copies(finished, name, root)
        solids = [self._finished_solid(part, shear, name) for part in solids]
        self._add_colliders(solids, source, root)
        if can_share and body and len(parts) == 1 and not any(p.stream for p in parts + solids):
            self._shared[key] = root.data, solids
        return root

    def _add_members(self, source: Any, root: Any, shear: Floats, *, is_solid: bool) -> Steps[None]:
        """Copy what an empty instances as if each object were in the scene, in its present pose."""
        parents, owner = {None: ParentCopy(root, np.eye(4))}, self._scratch.name_of(root)
        for member, place in members_of(source).items():
            yield 0
            if WATER_MARK in member and not self._options.water:
                continue
            parent = next(parents[each] for each in (*ancestry(member), None) if each in parents)
            name, local = (
                fitted(f"{owner} {member.name}"),
                np.linalg.solve(parent.world, shear @ place),
            )
            if copy := (
                yield from between(0, 0, self._copy(member, name, local, is_solid=is_solid))
            ):
                copy.parent = parent.obj
                parents[member] = ParentCopy(copy, parent.world @ np.array(copy.matrix_basis))
                if extras := custom_properties(member):
                    self._scratch.extras[copy] = extras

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

    def _finished_solid(self, part: MeshPart, shear: Floats, owner: str) -> MeshPart:
        part = self._finished(replace(part, places=shear @ part.places), self._make_solid, owner)
        self._scratch.request_name(part.mesh, collider_name(owner, part, self._options))
        return part

    def _add_colliders(self, solids: list[MeshPart], source: Any, root: Any) -> None:
        for part in solids:
            name = collider_name(self._scratch.name_of(root), part, self._options)
            extras = collider_extras(source)
            self._colliders.append(PendingCollider(name, part.mesh, root, part.places, extras))

    def _make_solid(self, mesh: Any) -> None:
        make_solid(mesh, self._materials.collision())

    def _add_copies(self, part: MeshPart, owner: str, root: Any) -> None:
        """Add one object for all places. Copies that are not instances go under an empty."""
        scratch, name, count = self._scratch, part.title(owner), len(part.places)
        if count > 1 and not self._options.has_gpu_instances:
            root = scratch.add(name, None, root)
            scratch.extras[root] = {"stonewright": "copies"}
        scratch.add_repeated(part.mesh, Repeats(name, part.places, [root] * count))

    def _root(self, source: Any, data: Any, placement: Matrix) -> Any:
        self.roots[source] = self._node(source, source.name, data, placement)
        return self.roots[source]

    def _node(self, source: Any, name: str, data: Any, placement: Matrix) -> Any:
        node = self._scratch.add(name, data)
        node.matrix_basis = placement
        self._scratch.request_name(node, name)
        if chosen_suffix(source, self._options):
            self._scratch.with_suffix.add(node)
        return node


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
