"""What the look draws in a viewport: the sky with live clouds, and Solid mode's reflections."""

from typing import Any

import numpy as np

from ...geometry.core import palette
from ...geometry.core.arrays import Ints
from ...geometry.core.mesh import FIRST_ARTIST_SLOT
from ...scene.common.chunks import Chunks
from ...scene.common.materials import IMAGE, WATER, water_slots
from ...scene.common.meshes import read_attribute, read_tessellation, read_triangle_slots
from ...scene.common.model_meshes import UV_MAP
from ...scene.look import Look, cloud_bake
from ...scene.store.look import LookSettings
from ...scene.town.api import Town, is_town
from ...shaders.clouds import CloudPasses, CloudPrograms, View
from ...shaders.mirror import Mirror, TownBatches
from ...shaders.programs import drawing

_MOST_VIEWPORTS = 8  # whose clouds are kept
_INK = 0.35


class SkyView:
    """The sky, which is drawn at the far plane, so that geometry hides it."""

    def __init__(self) -> None:
        self.passes: dict[int, CloudPasses] = {}
        self._programs = CloudPrograms()

    def draw(self, context: Any, cloud_pass: str) -> None:
        look, eye = Look(context.scene), context.region_data
        settings, is_debugging = look.settings, cloud_pass != "SKY"
        if not (eye.is_perspective and (is_debugging or _lacks_sky(context.space_data, settings))):
            return
        view = View.of(eye.view_matrix.inverted().to_3x3(), eye.window_matrix)
        clouds, targets = settings.read_clouds(), []
        if clouds.coverage and view.highest() > 0:
            size = context.region.width, context.region.height
            passes = self._passes_of(context.region)
            passes.update(clouds, view.turned(-settings.wind * look.seconds), size)
            targets = passes.targets
        with drawing(blend="ALPHA_PREMULT", depth="LESS_EQUAL"):
            if targets and is_debugging:
                self._programs.show_pass.draw(targets[int(cloud_pass)].texture_color)
            else:
                self._programs.paint_sky(
                    view,
                    look.daylight,
                    targets[-1].texture_color if targets else None,
                    softness=settings.cloud_softness,
                    ink=(*settings.line_color, _INK * (settings.outlines != "OFF")),
                )

    def _passes_of(self, region: Any) -> CloudPasses:
        key = region.as_pointer()
        if key not in self.passes:
            if len(self.passes) >= _MOST_VIEWPORTS:
                self.passes.clear()
            self.passes[key] = CloudPasses(self._programs)
        return self.passes[key]


class WaterView:
    """The reflection of each town that stands in water."""

    def __init__(self) -> None:
        self._mirror = Mirror()
        self._batches: dict[tuple[int, str | None], Any] = {}  # by mesh and fingerprint

    def draw(self, context: Any, _cloud_pass: str) -> None:
        space, look = context.space_data, Look(context.scene)
        known, self._batches = self._batches, {}
        if not _is_solid(space):
            return
        depsgraph = context.view_layer.depsgraph
        for root in context.visible_objects:
            if root.instance_collection and is_town(root) and root.visible_get(viewport=space):
                chunks = Chunks(root)
                if WATER in chunks and chunks.is_intact:
                    to_screen = context.region_data.perspective_matrix @ root.matrix_world
                    town = self._town_batches(Town(root), chunks, known, depsgraph)
                    self._mirror.draw(town, to_screen, look.daylight, look.seconds)

    def _town_batches(
        self, town: Town, chunks: Chunks, known: dict[Any, Any], depsgraph: Any
    ) -> TownBatches:
        def batches(key: str) -> Any:
            name = chunks.mesh(key).session_uid, chunks.fingerprint(key)
            self._batches[name] = known.get(name) or self._dry_and_wet(
                chunks.part(key).evaluated_get(depsgraph).data
            )
            return self._batches[name]

        dry, wet = ([*filter(None, each)] for each in zip(*map(batches, chunks), strict=True))
        return TownBatches(
            buildings=dry,
            waters=wet,
            palette=chunks.materials[IMAGE],
            color=chunks.materials[WATER].diffuse_color[:],
            edge_length=town.grid.edge_length,
        )

    def _dry_and_wet(self, mesh: Any) -> tuple[Any, Any]:
        """A batch of a mesh's water, after one of the rest. None stands for an empty one."""
        if not mesh.polygons or UV_MAP not in mesh.attributes:
            return None, None
        places = read_attribute(mesh, "position")[read_attribute(mesh, ".corner_vert")]
        uvs, triangles = read_attribute(mesh, UV_MAP), read_tessellation(mesh)
        slots = read_triangle_slots(mesh)
        is_wet = np.isin(slots, water_slots(mesh))
        # The mirror knows only the palette, so an artist's own material is shown as stone.
        uvs[triangles[(slots >= FIRST_ARTIST_SLOT) & ~is_wet]] = palette.uvs_of(palette.ASHLAR)

        def batch(corners: Ints) -> Any:
            used, renumbered = np.unique(corners.ravel(), return_inverse=True)
            faces = renumbered.reshape(-1, 3)
            return self._mirror.batch(places[used], uvs[used], faces) if len(used) else None

        return batch(triangles[~is_wet]), batch(triangles[is_wet])


def _is_solid(space: Any) -> bool:
    return space.shading.type == "SOLID" and not space.shading.show_xray


def _lacks_sky(space: Any, settings: LookSettings) -> bool:
    """Whether a viewport needs the live sky. Material Preview does until the clouds are baked."""
    if space.shading.type == "MATERIAL":
        return settings.outlines != "ONLY" and not cloud_bake.is_baked(settings)
    return _is_solid(space)
