"""What each kind of object gives to an export: meshes, and where their copies stand."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Floats
from ...geometry.core.batches import Batches, split
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ...geometry.core.tiles import Tile
from ...geometry.town.objects import PlacedObject
from ..building.api import Building, building_of, is_building, whole_building
from ..carve.transforms import world_matrix
from ..common.chunks import Chunks
from ..common.evaluated import is_plain, read_shown, visible_copy
from ..common.fingerprints import NUMBER
from ..common.model_meshes import Materials, set_materials, write_model
from ..ruins.api import WATER_MARK
from ..store.wrapper import kind_of
from ..terrain import is_terrain
from ..terrain.display import FOREST, GROUND, RIVERSIDE, ROADSIDE
from ..town.api import Town
from ..town.display import TownDisplay
from ..town.placed import duplicates_for
from .instanced import is_collection_instance, members_of
from .options import GLTF, ExportOptions
from .scratch import ScratchData


@dataclass
class MeshPart:
    name: str  # empty for the object's own mesh
    mesh: Any
    places: Floats = field(default_factory=lambda: np.eye(4)[None])  # (n, 4, 4), in the object
    is_scattered: bool = False  # a tree or a prop, and not the thing itself
    stream: Iterator[float] | None = None  # of a mesh that holds one batch at a time
    tile: Tile | None = None  # that it is, if it was built as one
    is_far: bool = False  # whether it is that tile's far version

    def title(self, owner: str) -> str:
        return f"{owner} {self.name}".strip()


def parts_of(obj: Any, scratch: ScratchData, options: ExportOptions) -> Steps[list[MeshPart]]:
    """An object's parts. Each mesh is the export's own, and has faces or a stream."""
    if is_building(obj):
        return (yield from _building(building_of(obj), scratch, options))
    if is_collection_instance(obj):
        return (yield from _printed_members(obj, scratch, options))
    if is_terrain(obj):
        parts = _terrain(obj, scratch, options)
    elif is_plain(obj):
        parts = [MeshPart("", _own_mesh(obj, scratch))]
    else:
        parts = _evaluated(obj, scratch)
    return [part for part in parts if part.mesh.polygons]


def tile_size_in(obj: Any, options: ExportOptions) -> float | None:
    """The side of an object's tiles in its own units; None if it is not cut into any."""
    if options.tile_size is None or not (is_terrain(obj) or kind_of(obj) == Town.KIND):
        return None
    scale = np.sqrt(np.linalg.norm(np.cross(*world_matrix(obj)[:3, :2].T)))
    return options.tile_size / float(scale) / options.unit


def rest_mesh(obj: Any, scratch: ScratchData) -> bpy.types.Mesh:
    """An object's mesh with its weights, and with every modifier but its armature applied."""
    is_only_skinned = obj.type == "MESH" and all(m.type == "ARMATURE" for m in obj.modifiers)
    if is_only_skinned and not obj.data.shape_keys:
        return _own_mesh(obj, scratch)
    with visible_copy(obj) as copy:
        for modifier in [each for each in copy.modifiers if each.type == "ARMATURE"]:
            copy.modifiers.remove(modifier)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        mesh = bpy.data.meshes.new_from_object(
            copy.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
        )
    return scratch.own(mesh)


def shell_part(building: Building, scratch: ScratchData, options: ExportOptions) -> Steps[MeshPart]:
    whole = whole_building(building)
    shell = yield from whole.shell()
    # Only glTF has no use for a welded mesh.
    batches = split(shell) if options.format in GLTF else iter([(1.0, shell)])
    return streamed("", batches, whole.display.materials(), scratch)


def new_mesh(scratch: ScratchData, model: Mesh, materials: Materials) -> bpy.types.Mesh:
    mesh = scratch.own(bpy.data.meshes.new("Export"))
    write_model(mesh, model, materials)
    return mesh


def transform_mesh(mesh: Any, matrix: Floats) -> None:
    if not np.allclose(matrix, np.eye(4), atol=1e-6):
        mesh.transform(Matrix(matrix.tolist()))
        if np.linalg.det(matrix) < 0:
            mesh.flip_normals()


def streamed(name: str, batches: Batches, materials: Materials, scratch: ScratchData) -> MeshPart:
    mesh = scratch.own(bpy.data.meshes.new("Export"))

    def stream() -> Iterator[float]:
        for share, batch in batches:
            if len(batch.sizes):
                write_model(mesh, batch, materials)
                yield share

    return MeshPart(name, mesh, stream=stream())


def _building(
    building: Building, scratch: ScratchData, options: ExportOptions
) -> Steps[list[MeshPart]]:
    if not building.cells:
        return []
    whole = whole_building(building)
    display, materials = whole.display, whole.display.materials()
    if (size := tile_size_in(building.object, options)) and isinstance(display, TownDisplay):
        parts = yield from _town_tiles(display, whole.state, size, scratch, options)
    elif options.details is False:
        parts = [(yield from shell_part(building, scratch, options))]
    elif options.instances and isinstance(display, TownDisplay):
        rest, props = yield from display.apart(whole.state)
        parts = [streamed("", rest, materials, scratch)]
        for name, model, places in props:
            part = streamed(name.title(), iter([(1.0, model)]), materials, scratch)
            parts.append(replace(part, places=places, is_scattered=True))
    else:
        parts = [streamed("", display.batches(whole.state), materials, scratch)]
    if options.details is not False and isinstance(display, TownDisplay):
        parts += _placed_objects(building, list(display.objects(whole.state)), scratch)
    for model, material in display.scenery() if options.water else ():
        parts.append(MeshPart("Water", new_mesh(scratch, model, [material])))
    return parts


def _printed_members(
    obj: Any, scratch: ScratchData, options: ExportOptions
) -> Steps[list[MeshPart]]:
    """What a print has of a collection instance: no water, and of a building only its shell."""
    found = []
    for member, place in members_of(obj).items():
        parts = []
        if not (is_building(member) or WATER_MARK in member):
            parts = yield from parts_of(member, scratch, options)
        elif is_building(member) and building_of(member).cells:
            shell = yield from whole_building(building_of(member)).shell()
            parts = [MeshPart("", new_mesh(scratch, shell, []))]
        found += [replace(part, places=place @ part.places) for part in parts]
    return found


def _town_tiles(
    display: TownDisplay, cells: Cells, size: float, scratch: ScratchData, options: ExportOptions
) -> Steps[list[MeshPart]]:
    tiles = yield from display.tiles(cells, size, details=options.details is not False)
    parts = []
    for tile, (near, far) in tiles.items():
        parts.append(replace(streamed("", near, display.materials(), scratch), tile=tile))
        if far and options.has_far_versions:
            part = streamed("", far, display.materials(), scratch)
            parts.append(replace(part, tile=tile, is_far=True))
    return parts


def _placed_objects(
    town: Building, placed: list[PlacedObject], scratch: ScratchData
) -> list[MeshPart]:
    matrices: dict[Any, list[Floats]] = {}
    for hidden, matrix in duplicates_for(town.object, placed).values():
        matrices.setdefault(hidden, []).append(matrix)
    parts = []
    for hidden, outer in matrices.items():
        for part in _evaluated(hidden, scratch):
            places = (np.array(outer)[:, None] @ part.places).reshape(-1, 4, 4)
            name = part.name or NUMBER.sub("", hidden.name).lstrip(".")
            parts.append(MeshPart(name, part.mesh, places, is_scattered=True))
    return [part for part in parts if part.mesh.polygons]


def _terrain(root: Any, scratch: ScratchData, options: ExportOptions) -> list[MeshPart]:
    chunks, parts = Chunks(root), []
    for key in chunks:
        obj = chunks.part(key)
        if options.details is False and key in (FOREST, ROADSIDE, RIVERSIDE):
            continue
        if key == FOREST:
            parts += _evaluated(obj, scratch)
        else:
            name, place = "" if key == GROUND else key.title(), np.array(obj.matrix_basis)[None]
            parts.append(MeshPart(name, _own_mesh(obj, scratch), place))
    return parts


def _own_mesh(obj: Any, scratch: ScratchData) -> Any:
    mesh = scratch.own(obj.data.copy())
    set_materials(mesh, [slot.material for slot in obj.material_slots])
    return mesh


def _evaluated(obj: Any, scratch: ScratchData) -> list[MeshPart]:
    """An object's mesh with its modifiers applied, and whatever it instances."""

    def read(shown: Any, is_own: bool) -> MeshPart:
        mesh = scratch.own(bpy.data.meshes.new_from_object(shown))
        return MeshPart(
            "" if is_own else shown.data.name.lstrip("."), mesh, is_scattered=not is_own
        )

    return [replace(part, places=places) for part, places in read_shown(obj, read)]
