"""A house's chunks: writing them, and casting rays at them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.batches import Batches, sample_of, triangles_in
from ...geometry.core.hashing import checksum_of
from ...geometry.core.markers import Marker, moved
from ...geometry.core.mesh import NORMALS, REST, Attribute, Mesh
from ...geometry.core.rays import box_spans
from ...geometry.core.sketch import Sketch
from ...geometry.core.steps import Steps
from ...geometry.house.bent_pieces import CHUNK_ONLY, PIECE, BentPieces
from ...geometry.house.builder import Bent, HouseBuilder, Shown
from ...geometry.house.collision import outside_cells
from ...geometry.house.compiled_kit import CompiledHouseKit
from ...geometry.house.markers import house_markers
from ...geometry.house.picking import first_hit
from ...geometry.house.shell import count_triangles, shell
from ...geometry.house.wobble import HouseWobble
from ...geometry.styles.crooked import CROOKED
from ..building.display import Display, Work
from ..common.meshes import read_attribute, read_face_starts, read_tessellation
from ..common.model_meshes import write_model
from ..kits.in_use import KitInUse
from .growth import HouseGrowth
from .stored import HouseState

_CHECKSUM = "stonewright_checksum"  # of a chunk's points and its number of corners, as written
_MOST_REPLACED = 2_000_000  # points, after which Blender is made to free their old meshes


class MeshHit(NamedTuple):
    distance: float
    rest: Floats  # the point before bending, in cells
    anchor: int  # of the piece


class HouseDisplay(Display):
    IS_BENT = True
    patterns = CROOKED.patterns
    kit: KitInUse[CompiledHouseKit]
    _replaced = 0  # points

    @property
    def unit(self) -> float:
        return self._settings.cell_size

    def work(self, state: HouseState, before: HouseState | None = None) -> Work:
        builder = self._builder(state)
        if before is None:
            keys = builder.chunks_in_use()
        else:
            keys = builder.chunks_changed(state.changed, state.edited, state.painted)
            builder = replace(builder, shown=Shown(before.layout, self._read, state.edited))
        return Work(enumerate(builder.chunks(keys)), len(keys), map(str, keys.tolist()))

    def batches(self, state: HouseState) -> Batches:
        work, model = self.work(state), None
        for done, chunk in work.chunks:
            yield (done + 1) / work.parts, (model := chunk.build().mesh().without(*CHUNK_ONLY))
        if model is None:
            yield 1, Sketch().model()

    def shell(self, state: HouseState) -> Steps[Mesh]:
        model = shell(state.cells)
        yield 0.5
        wobble = HouseWobble(state.cells, self._settings.read_wobble(), self.unit)
        rest = Attribute("POINT", "FLOAT_VECTOR", model.points)
        return model.at(wobble.bend(model.points)).with_attributes({REST: rest})

    def colliders(self, state: HouseState) -> Batches:
        return ((share, outside_cells(mesh, state.cells)) for share, mesh in self.batches(state))

    def markers(self, state: HouseState) -> Steps[list[Marker]]:
        yield 0
        markers = house_markers(self.kit.compiled, state.layout, CROOKED.doors)
        return moved(
            markers, HouseWobble(state.cells, self._settings.read_wobble(), self.unit).bend
        )

    def estimate_triangles(self, state: HouseState, *, details: bool) -> float:
        if not details:
            return count_triangles(state.cells)
        builder = self._builder(state)
        keys, weight = sample_of(builder.chunks_in_use())
        return weight * triangles_in([chunk.build().mesh() for chunk in builder.chunks(keys)])

    def growth(self) -> HouseGrowth:
        return HouseGrowth(self._builder)

    def cast(self, origin: Floats, direction: Floats) -> MeshHit | None:
        """The first face that a local ray meets, among those that are shown."""
        numbers, boxes = self.chunks.boxes()
        entries, best = box_spans(origin, direction, boxes)[0], None
        for index in np.argsort(entries):
            if entries[index] >= (best.distance if best else np.inf):
                break
            chunk = self.chunks.part(str(numbers[index]))
            hit = chunk and _cast(chunk.data, origin, direction)
            if hit and (best is None or hit.distance < best.distance):
                best = hit
        return best

    def _builder(self, state: HouseState) -> HouseBuilder:
        wobble = self._settings.read_wobble()
        return HouseBuilder(self.kit.compiled, state.cells, state.layout, wobble, self.unit)

    def _write(self, key: str, fingerprint: str, built: BentPieces) -> None:
        self._replaced += len(built.points) * (key in self.chunks)
        fill = partial(write_model, model=built.mesh(), materials=self.materials())
        chunk = self.chunks.write(key, fingerprint, fill, built.points)
        chunk[_CHECKSUM] = _checksum(built.points, built.normals)
        if self._replaced > _MOST_REPLACED:
            bpy.context.view_layer.update()  # Until then, its evaluated copies keep the old meshes.
            self._replaced = 0

    def _read(self, key: str) -> Bent | None:
        chunk = self.chunks.part(key)
        if chunk is None or NORMALS not in chunk.data.attributes:
            return None
        bent = read_attribute(chunk.data, "position"), read_attribute(chunk.data, NORMALS)
        return bent if chunk.get(_CHECKSUM) == _checksum(*bent) else None

    def _describe(self, state: HouseState) -> str:
        return f"{state.revision} {self._settings.read_wobble()} {self.unit}"


def _checksum(points: Floats, normals: Floats) -> str:
    return f"{checksum_of([points]):x} {normals.shape}"


def _cast(mesh: bpy.types.Mesh, origin: Floats, direction: Floats) -> MeshHit | None:
    if PIECE not in mesh.attributes or REST not in mesh.attributes:
        return None
    corners = read_tessellation(mesh)
    triangles = read_attribute(mesh, ".corner_vert").take(corners)
    hit = first_hit(origin, direction, read_attribute(mesh, "position"), triangles)
    if hit is None:
        return None
    face = np.searchsorted(read_face_starts(mesh), corners[hit.triangle, 0], "right") - 1
    rest = hit.weights @ read_attribute(mesh, REST)[triangles[hit.triangle]]
    return MeshHit(hit.distance, rest, int(read_attribute(mesh, PIECE)[face]))
