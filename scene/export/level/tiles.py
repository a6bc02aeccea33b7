"""Cutting towns, terrains and forests into tiles, and the nodes that hold them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ....geometry.core.arrays import Floats
from ....geometry.core.batches import BATCH_CORNERS, Batches, part_of, triangles_in
from ....geometry.core.mesh import CORNER_EDGES, NORMALS, Attribute, Mesh
from ....geometry.core.simplify import simplified, welded_by_place
from ....geometry.core.steps import Steps
from ....geometry.core.tiles import FAR_SHARE, Tile, rows_by_tile
from ...carve.mesh_data import read_mesh, write_mesh
from ...common.meshes import read_vectors, triangle_count
from ...common.model_meshes import read_model
from ...terrain import is_terrain
from ...terrain.display import CLIFFS, RIVERSIDE, ROAD, ROADSIDE
from ..engines import UNREAL
from ..options import ExportOptions
from ..scratch import Repeats, ScratchData
from ..sources import MeshPart, streamed, tile_size_in

FOREST = "Forest"

_LONG_ROAD = 150_000  # triangles. A shorter one is drawn sooner whole than in many tiles.
# Meters from a tile's corner, within which its far version never shows.
_NEAR_TREES, _NEAR_TOWN = 60.0, 200.0


def far_forest(trees: list[MeshPart], size: float, scratch: ScratchData) -> Steps[list[MeshPart]]:
    """For each tile, simpler copies of all its trees as one mesh."""
    materials = list(dict.fromkeys(each for part in trees for each in _materials(part)))
    copies: defaultdict[Tile, list[tuple[Mesh, Floats]]] = defaultdict(list)
    for done, part in enumerate(trees):
        yield done / len(trees)
        model = welded_by_place(read_model(part.mesh))
        slots = np.array([materials.index(each) for each in _materials(part)])
        model = model.with_values(slots=slots.take(model.slots, mode="clip"))
        # A tree of a few faces is as simple as can be.
        model = simplified(model, max(int(triangles_in([model]) * FAR_SHARE), 12))
        for tile, rows in rows_by_tile(part.places[:, :3, 3], size).items():
            copies[tile].append((model, part.places[rows]))
    return [
        replace(streamed(FOREST, _placed(each), materials, scratch), tile=tile, is_far=True)
        for tile, each in copies.items()
    ]


class TileNodes:
    """The nodes of one object's tiles."""

    def __init__(
        self, root: Any, source: Any, scratch: ScratchData, options: ExportOptions
    ) -> None:
        self._root, self._source, self._scratch, self._options = root, source, scratch, options
        self._name, self._size = scratch.name_of(root), tile_size_in(source, options) or 0
        self._nodes: dict[tuple[str, Tile], Any] = {}

    def holds(self, part: MeshPart) -> bool:
        """Whether a part goes into tiles. Water does not, since it may reach the horizon."""
        if not (self._size and is_terrain(self._source)):
            return part.tile is not None
        if part.name.lower() in (ROAD, ROADSIDE, RIVERSIDE):
            return triangle_count(part.mesh) > _LONG_ROAD
        return part.is_scattered or part.is_far or part.name.lower() in ("", CLIFFS)

    def add(self, part: MeshPart) -> Steps[None]:
        """Add a finished part. A far version comes after what it stands in for."""
        if part.tile is not None:
            (self._add_far if part.is_far else self._node)(part.name, part.tile, part.mesh)
        elif part.is_scattered:
            parents = np.empty(len(part.places), object)
            for tile, rows in rows_by_tile(part.places[:, :3, 3], self._size).items():
                parents[rows] = self._node(FOREST, tile, None)
            copies = Repeats(part.title(self._name), part.places, parents.tolist())
            self._scratch.add_repeated(part.mesh, copies)
        else:
            for share, tile, mesh in _cut(part.mesh, self._size, self._scratch):
                self._node(part.name, tile, mesh)
                yield share

    def _node(self, layer: str, tile: Tile, mesh: Any) -> Any:
        if (layer, tile) not in self._nodes:
            node = self._nodes[layer, tile] = self._named(self._title(layer, tile), mesh)
            near = _NEAR_TREES if is_terrain(self._source) else _NEAR_TOWN
            self._scratch.extras[node] = {
                "stonewright": "tile",
                "part": layer.lower() or ("ground" if is_terrain(self._source) else "town"),
                "tile": list(tile),
                "size": self._options.tile_size,
                "distance": round(near + (self._options.tile_size or 0) / np.sqrt(2)),
            }
        return self._nodes[layer, tile]

    def _add_far(self, layer: str, tile: Tile, mesh: Any) -> None:
        scratch, options, name = self._scratch, self._options, self._title(layer, tile)
        near, far = self._nodes[layer, tile], self._named(f"{name} Far", mesh)
        scratch.far_versions[near] = far
        if options.format == ".fbx":  # Unity reads the names, and Unreal the group's type.
            near.name, far.name = f"{name[:50]}_LOD0", f"{name[:50]}_LOD1"
            near.parent = far.parent = group = self._named(name, None)
            if options.engine is UNREAL:
                group["fbx_type"] = "LodGroup"
        place = {key: scratch.extras[near][key] for key in ("part", "tile")}
        scratch.extras[far] = {"stonewright": "far", "of": near.name, **place}

    def _named(self, name: str, mesh: Any) -> Any:
        if mesh:
            self._scratch.request_name(mesh, name)
        return self._scratch.add(name, mesh, self._root)

    def _title(self, layer: str, tile: Tile) -> str:
        return " ".join(filter(None, [self._name, layer, f"Tile {tile.x} {tile.y}"]))


def _cut(mesh: Any, size: float, scratch: ScratchData) -> Iterator[tuple[float, Tile, Any]]:
    """Empty a mesh into tiles. Each face stays whole and keeps its normals, so no seam shows."""
    normals = Attribute("CORNER", "FLOAT_VECTOR", read_vectors(mesh.corner_normals, "vector"))
    whole = read_mesh(mesh)
    unneeded = [name for name, each in whole.attributes.items() if each.domain == "EDGE"]
    whole = whole.without(CORNER_EDGES, *unneeded).with_attributes({NORMALS: normals})
    tiles = rows_by_tile(read_vectors(mesh.polygons, "center"), size)
    for done, (tile, faces) in enumerate(tiles.items()):
        write_mesh(mesh, part_of(whole, faces).with_edges())
        yield done / len(tiles), tile, scratch.own(mesh.copy())


def _materials(part: MeshPart) -> list[Any]:
    return list(part.mesh.materials) or [None]


def _placed(copies: list[tuple[Mesh, Floats]]) -> Batches:
    waiting: list[Mesh] = []
    corners = 0
    for done, (model, places) in enumerate(copies):
        for place in places:
            waiting.append(model.moved(place))
            if (corners := corners + len(model.corners)) > BATCH_CORNERS:
                yield done / len(copies), Mesh.join(waiting)
                waiting, corners = [], 0
    if waiting:
        yield 1, Mesh.join(waiting)
