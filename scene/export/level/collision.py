"""The unseen meshes that a game's physics uses."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from ....geometry.core.arrays import Floats, lengths
from ....geometry.core.batches import Batches, joined, part_of, split
from ....geometry.core.errors import StonewrightWarning
from ....geometry.core.mesh import Mesh
from ....geometry.core.simplify import welded_by_place
from ....geometry.core.steps import Steps, between
from ....geometry.core.tiles import rows_by_tile
from ....geometry.core.triangles import components
from ....geometry.lsystem.trunks import trunk_collider
from ....geometry.terrain.coarse_ground import coarse_ground
from ....geometry.terrain.heightfield import Heightfield
from ....geometry.terrain.paving.meshes import RoadMeshes
from ...building.api import building_of, is_building, whole_building
from ...carve.transforms import current_matrix, world_matrix
from ...common.meshes import read_attribute, triangle_count
from ...common.model_meshes import read_model, set_materials
from ...store.terrain import TerrainSettings
from ...terrain import is_terrain
from ...terrain.display import CLIFFS, ROAD, ROADSIDE, TerrainDisplay
from ...world.ground import is_tree
from ..engines import UNITY, UNREAL
from ..options import GLTF, ExportOptions
from ..scratch import ScratchData
from ..sources import MeshPart, streamed, tile_size_in
from .names import fitted, without_suffix

COLLISION_SUFFIX = "-colonly"  # which Godot turns into a static body

_TOLERANCE, _TOLERANCE_SHARE = 0.05, 2e-4  # of the ground: in meters, and at most of its size
_SMALLEST = 1.0  # meters along the longest side of an instance that has a collider
_SMALLEST_ROCK = 2.0  # and of a rock, much of which is under the ground
# In the colliders of one object's instances.
_MOST_COPIES, _MOST_TRIANGLES = 10_000, 10_000_000


def collision_parts(
    source: Any, parts: list[MeshPart], scratch: ScratchData, options: ExportOptions
) -> Steps[list[MeshPart]]:
    """The colliders for the parts that an object shows. Each is named after what it is for."""
    size = tile_size_in(source, options)
    if is_building(source):
        whole = whole_building(building_of(source))
        shell = yield from between(0, 0.5, whole.shell())
        # Only glTF has no use for a welded mesh.
        batches = split(shell) if options.format in GLTF and not size else iter([(1.0, shell)])
        if options.details is not False:
            batches = chain(batches, ((1.0, m) for _, m in whole.display.colliders(whole.state)))
        return (yield from between(0.5, 1, _parts("", batches, size, scratch)))
    own = [part for part in parts if not part.name]
    if is_terrain(source) and (ground := TerrainDisplay(TerrainSettings.of(source)).ground()):
        return (yield from _terrain(source, ground, parts, scratch, options))
    if own and is_tree(source) and _stands_alone(own[0]) and (trunks := list(_trunks(own))):
        return (yield from _parts("", _at_once(trunks), None, scratch))
    own += _large_instances(source, [part for part in parts if part.name], options)
    return [replace(part, mesh=scratch.own(part.mesh.copy())) for part in own]


def collider_name(owner: str, part: MeshPart, options: ExportOptions) -> str:
    """Unity and Unreal have no name for a collider that may be concave, and get a plain one."""
    suffix = "" if options.engine in (UNITY, UNREAL) else COLLISION_SUFFIX
    return fitted(without_suffix(part.title(owner)), f" Collision{suffix}")


def collider_extras(source: Any) -> dict[str, Any]:
    moves = {"moves": True} if source.rigid_body and source.rigid_body.kinematic else {}
    return {"stonewright": "collision", "shape": "mesh", **moves}


def make_solid(mesh: Any, material: Any) -> None:
    # Without UVs and hard edges, an exporter has no reason to split a vertex.
    for name in [a.name for a in mesh.attributes if not (a.is_required or a.is_internal)]:
        mesh.attributes.remove(mesh.attributes[name])
    set_materials(mesh, [material])


def unpainted(mesh: Mesh) -> Mesh:
    """Only a mesh's shape, with the paint that every model must have."""
    uvs = np.broadcast_to(np.float32(0), (len(mesh.corners), 2))
    return Mesh.painted(mesh.points, mesh.corners, mesh.sizes, uvs)


def _terrain(
    root: Any,
    ground: Heightfield,
    parts: list[MeshPart],
    scratch: ScratchData,
    options: ExportOptions,
) -> Steps[list[MeshPart]]:
    settings, shown = TerrainSettings.of(root), {part.name.lower(): part for part in parts}
    heights = read_attribute(shown[""].mesh, "position")[:, 2]  # which may be edited by hand
    ground = ground.with_heights(heights.reshape(ground.heights.shape))
    meters = float(np.linalg.norm(world_matrix(root)[:3, 2])) * options.unit
    tolerance = min(_TOLERANCE / meters, _TOLERANCE_SHARE * ground.size)
    layers = {"": [(yield from between(0, 0.5, coarse_ground(ground, tolerance)))]}
    if (land := settings.read_land(ground)).roads:
        roads = RoadMeshes(land)
        if ROAD in shown:
            layers["Road"] = list(roads.colliders())
        if ROADSIDE in shown:
            layers["Roadside"] = [mesh for side in roads.roadsides() for mesh in side.colliders()]
    if CLIFFS in shown:
        layers["Cliffs"] = [_large_rocks(read_model(shown[CLIFFS].mesh), _SMALLEST_ROCK / meters)]
    layers["Forest"] = list(_trunks(part for part in parts if part.is_scattered))
    solids = []
    for name, meshes in layers.items():
        size = None if name.startswith("Road") else tile_size_in(root, options)
        if meshes := [mesh for mesh in meshes if len(mesh.sizes)]:
            solids += yield from between(0.5, 1, _parts(name, _at_once(meshes), size, scratch))
    return solids


def _large_rocks(rocks: Mesh, smallest: float) -> Mesh:
    """The relief of cliffs without its scree, on which a walker would stumble."""
    labels = components(len(rocks.points), rocks.corners, rocks.corners[rocks.next_corners()])
    low, high = np.full((2, len(labels), 3), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, labels, rocks.points)
    np.maximum.at(high, labels, rocks.points)
    is_large = (high - low).max(axis=1) >= smallest
    return rocks.without(*rocks.attributes).only(is_large[labels[rocks.corners[rocks.starts]]])


def _large_instances(source: Any, parts: list[MeshPart], options: ExportOptions) -> list[MeshPart]:
    """The copies that could be in a walker's way, of what an object's nodes or faces instance."""
    large = []
    for part in parts:
        axes = (current_matrix(source) @ part.places)[:, :3, :3].transpose(0, 2, 1)
        sides = lengths(axes) * np.ptp(read_attribute(part.mesh, "position"), axis=0)
        if (is_large := sides.max(axis=1) * options.unit >= _SMALLEST).any():
            large.append(replace(part, places=part.places[is_large]))
    count = sum(len(part.places) for part in large)
    triangles = sum(len(part.places) * triangle_count(part.mesh) for part in large)
    if count <= _MOST_COPIES and triangles <= _MOST_TRIANGLES:
        return large
    message = (
        f'The {count:,} instances of "{source.name}" have no collision: they are past the limit of '
        f"{_MOST_COPIES:,}, or of {_MOST_TRIANGLES:,} triangles. Share them among several objects."
    )
    warnings.warn(message, StonewrightWarning, stacklevel=2)
    return []


def _stands_alone(tree: MeshPart) -> bool:
    """Whether a mesh is one tree, and not a wood that was joined."""
    sides = np.ptp(read_attribute(tree.mesh, "position"), axis=0)
    return bool(sides.max() < 2 * sides[2])


def _trunks(trees: Iterable[MeshPart]) -> Iterator[Mesh]:
    for part in trees:
        if trunk := trunk_collider(welded_by_place(read_model(part.mesh))):
            yield _repeated(trunk, part.places)


def _repeated(model: Mesh, places: Floats) -> Mesh:
    points = model.points @ places[:, :3, :3].transpose(0, 2, 1) + places[:, None, :3, 3]
    corners = model.corners + len(model.points) * np.arange(len(places))[:, None]
    return Mesh(points.reshape(-1, 3), corners.ravel(), np.tile(model.sizes, len(places)))


def _at_once(meshes: list[Mesh]) -> Batches:
    return iter([(1.0, Mesh.join(meshes))])


def _parts(
    name: str, batches: Batches, size: float | None, scratch: ScratchData
) -> Steps[list[MeshPart]]:
    """One part, or one for each tile of a size. A face goes whole to the tile of its middle."""

    def part(title: str, meshes: Batches) -> MeshPart:
        return streamed(title, ((share, unpainted(mesh)) for share, mesh in meshes), [], scratch)

    if not size:
        return [part(name, batches)]
    whole = yield from joined((share, m.without(*m.attributes)) for share, m in batches)
    middles = np.add.reduceat(whole.points[whole.corners], whole.starts) / whole.sizes[:, None]
    return [
        part(f"{name} Tile {tile.x} {tile.y}".strip(), iter([(1.0, part_of(whole, faces))]))
        for tile, faces in rows_by_tile(middles, size).items()
    ]
