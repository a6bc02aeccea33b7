"""What a terrain shows: its ground, the sides of its block, its water, its road and its trees."""

import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.instancing import placements_at
from ...geometry.core.mesh import Mesh
from ...geometry.styles.harbor.patterns import PATTERNS
from ...geometry.terrain import lattice, solid_chart, splat
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.scenery.forest import Forest
from ..common.chunks import Chunks
from ..common.instancing import Instances, set_models, write_instances
from ..common.materials import GLASS, MASONRY, RIVER, WATER
from ..common.meshes import read_attribute, write_attribute, write_face_starts
from ..common.model_meshes import UV_MAP, set_materials, write_model
from ..store.cache import Cache
from ..store.root import RootSettings
from ..store.terrain import TerrainSettings
from . import materials, tree_models
from .paint import (
    is_painted,
    paint_vectors,
    read_paint,
    remove_paint,
    write_paint_vectors,
    write_solid_uvs,
)

GROUND, SIDES, ROAD, ROADSIDE, FOREST = "ground", "sides", "road", "roadside", "forest"
CLIFFS = "cliffs"
RIVERS, RIVERSIDE = "rivers", "riverside"

_EXTENT, _SHAPE = "extent", "shape"  # custom properties of the ground's chunk
_CONNECTIONS = (
    (".edge_verts", "INT32_2D", "EDGE"),
    (".corner_vert", "INT", "CORNER"),
    (".corner_edge", "INT", "CORNER"),
)
_DRY_DATUM = -10.0
_grounds: Cache[Heightfield] = Cache(1)  # by fingerprint


class TerrainDisplay:
    def __init__(self, settings: TerrainSettings) -> None:
        self._settings, self._root = settings, settings.id_data
        self._chunks = Chunks(self._root)

    def ground(self) -> Heightfield | None:
        """The ground as its mesh has it; None if that was deleted or remodeled."""
        obj, fingerprint = self._chunks.part(GROUND), self._chunks.fingerprint(GROUND)
        if obj is None or fingerprint is None or len(obj.data.vertices) != np.prod(obj[_SHAPE]):
            return None
        return _grounds.get(fingerprint, partial(_read_ground, obj))

    def ground_paint(self, ground: Heightfield) -> Floats | None:
        """The (rows, columns, 5) paint that the ground's mesh has, if any."""
        paint = read_paint(self._chunks.mesh(GROUND))
        return None if paint is None else paint.reshape(*ground.heights.shape, -1)

    def tree_count(self) -> int:
        return len(self._chunks.mesh(FOREST).vertices) if FOREST in self._chunks else 0

    def tree_positions(self) -> Floats:
        if not self.tree_count():
            return np.zeros((0, 3))
        return read_attribute(self._chunks.mesh(FOREST), "position")

    def show_ground(self, ground: Heightfield, paint: Floats | None) -> None:
        chunks, settings = self._chunks, self._settings
        zones = settings.read_zones()
        checksum = zlib.crc32(np.ascontiguousarray(ground.heights).data)
        checksum = checksum if paint is None else zlib.crc32(paint.data, checksum)
        fingerprint = f"{checksum} {ground.extent} {zones}"
        chunks.claim()
        if chunks.fingerprint(GROUND) != fingerprint or self.ground() is None:
            old = self._chunks.part(GROUND)
            has_faces = old is not None and old[_SHAPE][:] == ground.heights.shape
            fill = partial(
                _write_ground, ground=ground, zones=zones, paint=paint, has_faces=has_faces
            )
            obj = chunks.write(GROUND, fingerprint, fill)
            obj[_EXTENT], obj[_SHAPE] = ground.extent, ground.heights.shape
        _grounds.put(fingerprint, Heightfield(ground.heights, ground.extent))  # without its slopes
        self.show_sides(ground)
        water = None
        if zones.water is not None:
            water = lattice.water_body(ground, zones.water, endless=settings.water == "SEA")
        self._show(WATER, water, [WATER])
        self.paint()

    def ground_to_draw_on(self) -> bpy.types.Mesh:
        """The ground's mesh, for a stroke to change. The next `show_ground` writes it anew."""
        self._chunks.claim()
        fingerprint = f"{self._chunks.fingerprint(GROUND)} drawn on"
        return self._chunks.write(GROUND, fingerprint, lambda mesh: None).data

    def show_sides(self, ground: Heightfield) -> None:
        kept = self._chunks.mesh(SIDES).materials[:] if SIDES in self._chunks else []
        fill = partial(write_model, model=lattice.sides(ground), materials=kept)
        self._chunks.write(SIDES, "", fill)

    def show_road(self, surface: Mesh | None, verges: Mesh | None) -> None:
        self._chunks.claim()
        self._show(ROAD, surface)
        self._show(ROADSIDE, verges)

    def show_rivers(self, water: Mesh | None, banks: Mesh | None) -> None:
        self._chunks.claim()
        self._show(RIVERS, water, [RIVER])
        self._show(RIVERSIDE, banks)

    def show_forest(self, forest: Forest | None) -> None:
        self._chunks.claim()
        if forest is None or not len(forest.models):
            self._chunks.remove([FOREST])
            return
        placements = placements_at(forest.positions, forest.turns, forest.sizes)
        instances = Instances(forest.models, placements, objects=self._painted_trees())
        write_instances(self._chunks, FOREST, "", instances)

    def show_relief(self, rocks: Mesh | None) -> None:
        self._chunks.claim()
        if rocks is None:
            self._chunks.remove([CLIFFS])
            return
        slots = [materials.ground_material(self._settings)]
        self._chunks.write(CLIFFS, "", partial(write_model, model=rocks, materials=slots))

    def paint(self) -> None:
        """Bring the materials in line with the layers and the palette."""
        self._chunks.claim()
        for key in (GROUND, SIDES, CLIFFS):
            if key in self._chunks:
                mesh = self._chunks.mesh(key)
                slots = [materials.ground_material(self._settings, is_painted=is_painted(mesh))]
                if mesh.materials[:] != slots:
                    set_materials(self._chunks.own_mesh(key), slots)
        materials.discard_unused()
        if self._chunks.is_painted:
            self._paint_masonry()
        if FOREST in self._chunks:
            set_models(self._chunks.own_part(FOREST), self._painted_trees())

    def _painted_trees(self) -> list[bpy.types.Object]:
        tree_models.paint_models(self._settings)
        return [tree for _, tree in self._settings.read_trees()]

    def _paint_masonry(self, *, has_rivers: bool = False) -> None:
        self._chunks.claim_materials()
        materials, shared = self._chunks.materials, RootSettings.of(self._root)
        materials.complete(self._root.name, PATTERNS)
        if has_rivers:
            materials.add_river(self._root.name)
        materials.paint(shared.palette.colors())
        scale = self._settings.stone_scale or self._settings.road_width
        materials.set_numbers(self._settings.built_width(scale), shared.glow)

    def _show(self, key: str, model: Mesh | None, roles: Sequence[str] = (MASONRY, GLASS)) -> None:
        if model is None:
            self._chunks.remove([key])
            return
        self._paint_masonry(has_rivers=RIVER in roles)
        # Masonry is damp near its object's own z = 0, so that is put at the water.
        water = self._settings.water_level
        datum = _DRY_DATUM if water is None else water
        slots = [self._chunks.materials[role] for role in roles]
        fill = partial(write_model, model=model.at(model.points - (0, 0, datum)), materials=slots)
        self._chunks.write(key, "", fill).location.z = datum


def _read_ground(obj: Any) -> Heightfield:
    heights = read_attribute(obj.data, "position")[:, 2].reshape(obj[_SHAPE][:])
    return Heightfield(heights.copy(), obj[_EXTENT][:])


def _write_ground(
    mesh: bpy.types.Mesh,
    ground: Heightfield,
    zones: splat.Zones,
    paint: Floats | None,
    has_faces: bool,
) -> None:
    rows, columns = ground.heights.shape
    space = lattice.workspace(rows, columns)
    if not (has_faces and len(mesh.vertices) == rows * columns):
        faces = (rows - 1) * (columns - 1)
        mesh.clear_geometry()
        mesh.vertices.add(rows * columns)
        mesh.edges.add(faces + rows * columns - 1)
        mesh.loops.add(4 * faces)
        mesh.polygons.add(faces)
        connections = lattice.connections(rows, columns, space)
        for layout, values in zip(_CONNECTIONS, connections, strict=True):
            write_attribute(mesh, *layout, values)
        write_face_starts(mesh, np.arange(0, 4 * faces, 4, dtype=np.uint32))
    write_attribute(mesh, "position", "FLOAT_VECTOR", "POINT", lattice.vertices(ground, space))
    places = splat.coordinates(ground, zones)
    pairs = places.view(np.complex64)[..., 0]  # which are quicker to move
    uvs = lattice.at_corners(pairs, space).view(np.float32)
    write_attribute(mesh, UV_MAP, "FLOAT2", "CORNER", uvs)
    if paint is None:
        remove_paint(mesh)
    mesh.uv_layers.active = mesh.uv_layers[0]
    mesh.uv_layers[0].active_render = True
    if paint is not None:
        write_paint_vectors(mesh, paint_vectors(paint))
        write_solid_uvs(mesh, solid_chart.painted_uvs(places, paint))
    mesh.update()
