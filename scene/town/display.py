"""A town's chunks and its water."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

import bpy
import numpy as np

from ...geometry.cells.chunks import Chunk
from ...geometry.cells.table import Cells
from ...geometry.core.arrays import Bools
from ...geometry.core.batches import Batches
from ...geometry.core.instancing import POSITION
from ...geometry.core.markers import Marker, moved
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps
from ...geometry.core.tiles import Tile
from ...geometry.town import whole
from ...geometry.town.builder import TownBuilder
from ...geometry.town.choices import Choices
from ...geometry.town.chunk import ChunkGeometry
from ...geometry.town.collision import collider_batches
from ...geometry.town.compiled_kit import CompiledTownKit
from ...geometry.town.growth import TownGrowth
from ...geometry.town.ids import IdParts
from ...geometry.town.markers import town_markers
from ...geometry.town.objects import PlacedObject, objects_among
from ...geometry.town.plan import Plan
from ...geometry.town.surfaces import TownSurfaces
from ...geometry.town.tiles import TileBatches, tiles_of
from ...geometry.town.water import make_water
from ..building.display import Display, Work
from ..common.copies import has_models, models_of, new_models, show_copies, write_with_copies
from ..common.materials import WATER
from ..common.model_meshes import Materials, write_model
from ..kits.in_use import KitInUse
from ..store.root import RootSettings
from .placed import ObjectModels, show_objects
from .stored import read_grid_cache, read_options, read_town_wobble, style_of


class TownDisplay(Display):
    """A town's state is its cells."""

    kit: KitInUse[CompiledTownKit]
    _earlier: "TownDisplay | None"
    _placed: list[PlacedObject]  # that the last `work` has met
    _planned: Bools | None  # the vertices that it has looked at, unless those were all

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

    def with_choices(self, choices: Choices) -> "TownDisplay":
        """The display for an edit that also changes the choices."""
        display = copy(self)
        display._options, display._earlier = replace(self._options, choices=choices), self
        return display

    def surfaces(self, state: Cells) -> TownSurfaces:
        return TownSurfaces(self.builder(state), self._wobble)

    def work(self, state: Cells, before: Cells | None = None) -> Work:
        builder, choices = self.builder(state), (self._earlier or self)._options.choices
        plots = (
            builder.plots_in_use()
            if before is None
            else builder.plots_changed_since(before, choices)
        )
        self._placed, self._planned = [], None
        if before is not None:
            self._planned = np.zeros(len(self._cache.plots.of_vertex), bool)
            self._planned[self._cache.plots.vertices(plots)] = True

        def note_objects(plan: Plan) -> None:
            self._placed += objects_among(plan.props, builder, self._wobble)

        dry = "" if self._has_wash else " dry"
        chunks = (
            (done, self._bent(chunk._replace(fingerprint=chunk.fingerprint + dry), builder))
            for done, chunk in builder.chunks(plots, note_objects)
        )
        return Work(chunks, len(plots), builder.keys_on(plots))

    def show_steps(self, state: Cells, before: Cells | None = None) -> Steps[None]:
        yield from super().show_steps(state, before)
        show_objects(self._root, self._placed, self._planned)

    def objects(self, state: Cells) -> Iterator[PlacedObject]:
        """The user's objects that show. Only their plots are planned."""
        builder, details = self.builder(state), self._options.choices.details
        ids = np.array([key for key, each in details.items() if each.box], np.int64)
        plots = np.unique(self._cache.plots.of_vertex[IdParts.of(ids).vertex])
        for plan in builder.planner.plans(plots):
            yield from objects_among(plan.props, builder, self._wobble)

    def object_batches(self, state: Cells) -> Batches:
        meshes = map(self._object_models.mesh_of, self.objects(state))
        return ((1.0, mesh) for mesh in meshes if mesh)

    def all_materials(self) -> Materials:
        return self._object_models.materials

    @cached_property
    def _object_models(self) -> ObjectModels:
        return ObjectModels(self._root, self._options.choices, self.materials())

    def batches(self, state: Cells) -> Batches:
        return self._bent_batches(whole.batches_of(self.builder(state)))

    def apart(self, state: Cells) -> Steps[tuple[Batches, list[whole.PropCopies]]]:
        """What cannot be shown as copies of a model, and what can."""
        bend = self._wobble.bend if self._wobble else None
        rest, copies = yield from whole.apart(self.builder(state), bend)
        return self._bent_batches(rest), copies

    def tiles(self, state: Cells, size: float, *, details: bool) -> Steps[dict[Tile, TileBatches]]:
        return tiles_of(self.builder(state), size, self._wobble.bend, details=details)

    def shell(self, state: Cells) -> Steps[Mesh]:
        model = yield from whole.shell_steps(self.builder(state))
        return model.at(self._wobble.bend(model.points))

    def colliders(self, state: Cells) -> Batches:
        return self._bent_batches(collider_batches(self.builder(state)))

    def markers(self, state: Cells) -> Steps[list[Marker]]:
        return moved((yield from town_markers(self.builder(state).planner)), self._wobble.bend)

    def estimate_triangles(self, state: Cells, *, details: bool) -> float:
        return whole.estimate_triangles(self.builder(state), details=details)

    def _bent_batches(self, batches: Batches) -> Batches:
        return ((share, mesh.at(self._wobble.bend(mesh.points))) for share, mesh in batches)

    def growth(self) -> TownGrowth:
        water_slot = None if self._settings.water == "NONE" else len(self.all_materials())
        builder, models = self.builder(Cells.of()), self._object_models
        return TownGrowth(builder, self._wobble, water_slot, models.mesh_of)

    def scenery(self) -> list[tuple[Mesh, bpy.types.Material]]:
        kind = self._settings.water
        if kind == "NONE":
            return []
        return [(make_water(self._cache.grid, endless=kind == "SEA"), self.chunks.materials[WATER])]

    def _bent(self, chunk: Chunk, builder: TownBuilder) -> Chunk:
        if not self._wobble:
            return chunk
        plot = builder.plot_of(int(chunk.key))
        return chunk._replace(
            fingerprint=f"{chunk.fingerprint} {self._wobble.key_on(plot)}",
            build=lambda: chunk.build().deformed(self._wobble.bend),
        )

    def write_scenery(self) -> None:
        chunks, kind = self.chunks, self._settings.water
        if kind == "NONE":
            chunks.remove([WATER])
        elif chunks.fingerprint(WATER) != (key := f"{kind} {self._settings.town_grid.digest}"):
            ((water, material),) = self.scenery()
            chunks.write(WATER, key, partial(write_model, model=water, materials=[material]))

    def _is_intact(self) -> bool:
        models = self.chunks.models
        return super()._is_intact() and (models is None or self._is_up_to_date(models))

    def _is_shown(self, key: str, fingerprint: str) -> bool:
        has_copies = key in self.chunks and (models := models_of(self.chunks.part(key)))
        return (
            bool(has_copies)
            and models == self.chunks.models
            and super()._is_shown(key, fingerprint)
        )

    def _write(self, key: str, fingerprint: str, built: ChunkGeometry) -> None:
        own = self._with_wash(built.shell, built.wash) if self._has_wash else built.shell
        copies = built.copies()
        fill = partial(
            write_with_copies, own=own, placed=copies, library=built.models, materials=self._slots
        )
        places = copies.placements[:, POSITION]
        outline = np.concatenate([built.shell.points, places[places.any(axis=1)]])
        show_copies(self.chunks.write(key, fingerprint, fill, outline), self._models)

    @cached_property
    def _models(self) -> bpy.types.Object:
        """The object with the kit's shared models, made if the town's own is out of date."""
        if not (self.chunks.models and self._is_up_to_date(self.chunks.models)):
            name = f".{self._root.name} Models"
            self.chunks.set_models(new_models(name, self.kit.compiled.shared, self._slots))
        return self.chunks.models

    def _is_up_to_date(self, models: bpy.types.Object) -> bool:
        return has_models(models, self.kit.compiled.shared, self._slots)

    @property
    def _slots(self) -> Materials:
        return [*self.materials(), self.chunks.materials[WATER]]

    def _with_wash(self, model: Mesh, wash: Mesh) -> Mesh:
        if not len(wash.sizes):
            return model
        water_slot = len(self.materials())  # the scenery's materials follow the building's
        return Mesh.join([model, wash.with_values(slots=wash.slots * 0 + water_slot)])

    def _describe(self, state: Cells) -> str:
        settings = self._settings.town_grid.digest, self._settings.water, self._options.key
        return f"{settings} {self._wobble} {state.checksum()}{self._options.choices.key}"
