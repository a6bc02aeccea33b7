"""The reflection of each town that stands in water, in Solid mode."""

from typing import Any

import numpy as np

from ...geometry.core import palette
from ...geometry.core.mesh import FIRST_ARTIST_SLOT
from ...scene.common.chunks import Chunks, is_water
from ...scene.common.materials import IMAGE, WATER
from ...scene.common.meshes import read_attribute, read_face_starts, read_tessellation
from ...scene.common.model_meshes import UV_MAP
from ...scene.look import Look
from ...scene.town.api import Town, is_town
from ...shaders.mirror import Mirror, TownBatches
from .sky_view import is_solid


class WaterView:
    def __init__(self) -> None:
        self._mirror = Mirror()
        self._batches: dict[tuple[int, str | None], Any] = {}  # by mesh and fingerprint

    def draw(self, context: Any, _cloud_pass: str) -> None:
        space, look = context.space_data, Look(context.scene)
        known, self._batches = self._batches, {}
        if not is_solid(space):
            return
        for root in context.visible_objects:
            if root.instance_collection and is_town(root) and root.visible_get(viewport=space):
                chunks = Chunks(root)
                if WATER in chunks and chunks.is_intact:
                    to_screen = context.region_data.perspective_matrix @ root.matrix_world
                    town = self._town_batches(Town(root), chunks, known)
                    self._mirror.draw(town, to_screen, look.daylight, look.seconds)

    def _town_batches(self, town: Town, chunks: Chunks, known: dict[Any, Any]) -> TownBatches:
        def batch(key: str) -> Any:
            mesh = chunks.mesh(key)
            name = mesh.session_uid, chunks.fingerprint(key)
            self._batches[name] = known.get(name) or self._batch(mesh)
            return self._batches[name]

        return TownBatches(
            buildings=[batch(key) for key in chunks if key.isdigit() and chunks.mesh(key).polygons],
            waters=[batch(key) for key in chunks if is_water(chunks.part(key))],
            palette=chunks.materials[IMAGE],
            color=chunks.materials[WATER].diffuse_color[:],
            edge_length=town.grid.edge_length,
        )

    def _batch(self, mesh: Any) -> Any:
        places = read_attribute(mesh, "position")[read_attribute(mesh, ".corner_vert")]
        uvs = read_attribute(mesh, UV_MAP)
        # The mirror knows only the palette, so an artist's own material is shown as stone.
        sizes: Any = np.diff(read_face_starts(mesh).astype(np.int64), append=len(uvs))
        is_artists = read_attribute(mesh, "material_index") >= FIRST_ARTIST_SLOT
        uvs[np.repeat(is_artists, sizes)] = palette.uvs_of(palette.ASHLAR)
        return self._mirror.batch(places, uvs, read_tessellation(mesh))
