"""A town's chunks, with its meadows and its water."""

from functools import partial

import bpy

from ...geometry.cells.table import Cells
from ...geometry.core.hashing import checksum_of
from ...geometry.core.instancing import placements_at
from ...geometry.core.mesh import Mesh
from ...geometry.town.builder import Chunk, ChunkGeometry, TownBuilder
from ...geometry.town.meadow import Meadow
from ...geometry.town.style import RULES, Style
from ...geometry.town.water import make_wash, make_water
from ...geometry.town.wobble import TownWobble
from ..building.display import Display, Work
from ..common.chunks import WASH
from ..common.instancing import Instances, has_instances, write_instances
from ..common.materials import WATER
from ..common.model_meshes import write_model
from ..store.root import RootSettings
from .stored import read_foundation, read_grid_cache

_MEADOW = " meadow"  # after the key of the chunk that it belongs to


class TownDisplay(Display):
    """A town's state is its cells."""

    _builder: TownBuilder  # of the latest work

    def __init__(self, root: bpy.types.Object, settings: RootSettings) -> None:
        super().__init__(root, settings)
        self._land = read_grid_cache(settings)
        self._sway = read_town_wobble(settings)
        self._style = Style(
            seed=settings.seed,
            rules=frozenset(RULES) - settings.skipped_rules - self.kit.skipped_rules,
            grass_density=settings.grass_density,
            flower_share=settings.flower_share,
            ground=read_foundation(settings),
        )
        self._has_wash = settings.water != "NONE" or bool(self._style.ground.kinds)

    @property
    def unit(self) -> float:
        return self._land.grid.edge_length

    def builder(self, cells: Cells) -> TownBuilder:
        return TownBuilder(self._land, cells, self._style, self.kit.catalogue)

    def work(self, state: Cells, before: Cells | None = None) -> Work:
        builder = self._builder = self.builder(state)
        plots = builder.plots_in_use() if before is None else builder.plots_changed_since(before)
        dry = "" if self._has_wash else " dry"
        chunks = (
            (chunk.plots_before, self._swayed(chunk._replace(fingerprint=chunk.fingerprint + dry)))
            for chunk in builder.chunks(plots)
        )
        return Work(chunks, len(plots), builder.keys_on(plots))

    def flattened(self, built: ChunkGeometry) -> Mesh:
        model = self._builder.realized(built)
        if self._settings.water == "NONE":
            return model
        wash = make_wash(built.model, self.unit)
        water_slot = len(self.materials())  # the scenery's materials follow the building's
        return Mesh.join([model, wash.with_values(slots=wash.slots * 0 + water_slot)])

    def whole(self, state: Cells, *, details: bool) -> Mesh:
        builder = self.builder(state)
        model = builder.whole() if details else builder.shell()
        return model.at(self._sway.bend(model.points))

    def scenery(self) -> list[tuple[Mesh, bpy.types.Material]]:
        kind = self._settings.water
        if kind == "NONE":
            return []
        return [(make_water(self._land.grid, endless=kind == "SEA"), self.chunks.materials[WATER])]

    def _swayed(self, chunk: Chunk) -> Chunk:
        if not self._sway:
            return chunk
        return chunk._replace(
            fingerprint=f"{chunk.fingerprint} {self._sway}",
            build=lambda: self._sway.bent(chunk.build()),
        )

    def write_scenery(self) -> None:
        chunks, kind = self.chunks, self._settings.water
        if kind == "NONE":
            chunks.remove([WATER])
        elif chunks.fingerprint(WATER) != kind:
            ((water, material),) = self.scenery()
            chunks.write(WATER, kind, partial(write_model, model=water, materials=[material]))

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
        if not has_instances(chunks, key, fingerprint):
            placements = placements_at(meadow.positions, meadow.turns, meadow.sizes)
            models, plants = meadow.flowers.astype(int), self._builder.plants
            instances = Instances(models, placements, plants, self.materials())
            write_instances(chunks, key, fingerprint, instances)

    def _describe(self, state: Cells) -> str:
        settings = self._settings.town_grid.digest, self._settings.water, self._style.text
        return f"{settings} {self._sway} {state.checksum()}"


def read_town_wobble(settings: RootSettings) -> TownWobble:
    return TownWobble(settings.read_wobble(), read_grid_cache(settings).grid.edge_length)
