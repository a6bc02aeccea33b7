"""A town's chunks, with its meadows and its water."""

from dataclasses import replace
from functools import partial

import bpy

from ...geometry.cells.chunks import Chunk
from ...geometry.cells.table import Cells
from ...geometry.core.batches import Batches
from ...geometry.core.hashing import checksum_of
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ...geometry.town import whole
from ...geometry.town.builder import ChunkGeometry, TownBuilder
from ...geometry.town.compiled_kit import CompiledTownKit
from ...geometry.town.meadow import Meadow
from ...geometry.town.water import make_wash, make_water
from ..building.display import Display, Work
from ..common.chunks import WASH
from ..common.instancing import Instances, has_lost_its_nodes, write_instances
from ..common.materials import WATER
from ..common.model_meshes import write_model
from ..kits.in_use import KitInUse
from ..store.root import RootSettings
from .stored import read_grid_cache, read_options, read_town_wobble, style_of

_MEADOW = " meadow"  # after the key of the chunk that it belongs to


class TownDisplay(Display):
    """A town's state is its cells."""

    kit: KitInUse[CompiledTownKit]
    _builder: TownBuilder  # of the latest work

    def __init__(self, root: bpy.types.Object, settings: RootSettings) -> None:
        super().__init__(root, settings)
        self.patterns = style_of(settings).patterns
        self._cache = read_grid_cache(settings)
        self._wobble = read_town_wobble(settings)
        options = read_options(settings)
        self._options = replace(
            options, skipped_rules=options.skipped_rules | self.kit.skipped_rules
        )
        self._has_wash = settings.water != "NONE" or bool(options.foundation.ground)

    @property
    def unit(self) -> float:
        return self._cache.grid.edge_length

    def builder(self, cells: Cells) -> TownBuilder:
        return TownBuilder(self._cache, cells, self.kit.compiled, self._options)

    def work(self, state: Cells, before: Cells | None = None) -> Work:
        builder = self._builder = self.builder(state)
        plots = builder.plots_in_use() if before is None else builder.plots_changed_since(before)
        dry = "" if self._has_wash else " dry"
        chunks = (
            (done, self._bent(chunk._replace(fingerprint=chunk.fingerprint + dry)))
            for done, chunk in builder.chunks(plots)
        )
        return Work(chunks, len(plots), builder.keys_on(plots))

    def flattened(self, built: ChunkGeometry) -> Mesh:
        model = self._builder.realized(built)
        if self._settings.water == "NONE":
            return model
        wash = make_wash(built.model, self.unit)
        water_slot = len(self.materials())  # the scenery's materials follow the building's
        return Mesh.join([model, wash.with_values(slots=wash.slots * 0 + water_slot)])

    def batches(self, state: Cells) -> Batches:
        return self._bent_batches(whole.batches_of(self.builder(state)))

    def apart(self, state: Cells) -> Steps[tuple[Batches, list[whole.PropCopies]]]:
        """What cannot be shown as copies of a model, and what can."""
        bend = self._wobble.bend if self._wobble else None
        rest, copies = yield from whole.apart(self.builder(state), bend)
        return self._bent_batches(rest), copies

    def shell(self, state: Cells) -> Steps[Mesh]:
        model = yield from whole.shell_steps(self.builder(state))
        return model.at(self._wobble.bend(model.points))

    def estimate_triangles(self, state: Cells, *, details: bool) -> float:
        return whole.estimate_triangles(self.builder(state), details=details)

    def _bent_batches(self, batches: Batches) -> Batches:
        return ((share, mesh.at(self._wobble.bend(mesh.points))) for share, mesh in batches)

    def scenery(self) -> list[tuple[Mesh, bpy.types.Material]]:
        kind = self._settings.water
        if kind == "NONE":
            return []
        return [(make_water(self._cache.grid, endless=kind == "SEA"), self.chunks.materials[WATER])]

    def _bent(self, chunk: Chunk) -> Chunk:
        if not self._wobble:
            return chunk
        return chunk._replace(
            fingerprint=f"{chunk.fingerprint} {self._wobble}",
            build=lambda: self._wobble.bent(chunk.build()),
        )

    def write_scenery(self) -> None:
        chunks, kind = self.chunks, self._settings.water
        if kind == "NONE":
            chunks.remove([WATER])
        elif chunks.fingerprint(WATER) != kind:
            ((water, material),) = self.scenery()
            chunks.write(WATER, kind, partial(write_model, model=water, materials=[material]))

    def _is_shown(self, key: str, fingerprint: str) -> bool:
        is_bare = has_lost_its_nodes(self.chunks, key + _MEADOW)
        return super()._is_shown(key, fingerprint) and not is_bare

    def _remove(self, keys: set[str]) -> None:
        self.chunks.remove([key + part for key in keys for part in ("", _MEADOW, WASH)])

    def _write(self, key: str, fingerprint: str, built: ChunkGeometry) -> None:
        fill = partial(write_model, model=built.model, materials=self.materials())
        self.chunks.write(key, fingerprint, fill, built.model.points)
        self._write_wash(key + WASH, built.model)
        self._write_meadow(key + _MEADOW, built.meadow)

    def _write_wash(self, key: str, shore: Mesh) -> None:
        chunks, wash = self.chunks, make_wash(shore, self.unit)
        if not self._has_wash or not len(wash.sizes):
            chunks.remove([key])
        elif chunks.fingerprint(key) != (fingerprint := str(wash.checksum())):
            fill = partial(write_model, model=wash, materials=[chunks.materials[WATER]])
            chunks.write(key, fingerprint, fill)

    def _write_meadow(self, key: str, meadow: Meadow) -> None:
        chunks = self.chunks
        if not len(meadow.turns):
            chunks.remove([key])
            return
        fingerprint = f"{checksum_of(meadow)} {self.kit.fingerprint}"
        if chunks.fingerprint(key) != fingerprint or has_lost_its_nodes(chunks, key):
            models, plants = meadow.flowers.astype(int), self._builder.plants
            instances = Instances(models, meadow.placements, plants, self.materials())
            write_instances(chunks, key, fingerprint, instances)

    def _describe(self, state: Cells) -> str:
        settings = self._settings.town_grid.digest, self._settings.water, self._options.key
        return f"{settings} {self._wobble} {state.checksum()}"
