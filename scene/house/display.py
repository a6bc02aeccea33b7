"""A house's chunks: writing them, and casting rays at them."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.sketch import Sketch
from ...geometry.core.surfaces import REST, Surface
from ...geometry.house.builder import PIECE, Builder
from ...geometry.house.picking import box_entries, first_hit
from ...geometry.house.shell import shell
from ...geometry.house.space import Space
from ..building.display import Display, Work
from ..common.meshes import read_attribute, read_face_starts, read_tessellation
from ..common.model_meshes import write_surface
from .stored import HouseState, read_wobble


class MeshHit(NamedTuple):
    distance: float
    rest: Floats  # the point before bending, in cells
    anchor: int  # of the piece


class HouseDisplay(Display):
    IS_BENT = True

    @property
    def unit(self) -> float:
        return self._settings.cell_size

    def work(self, state: HouseState, before: HouseState | None = None) -> Work:
        wobble = read_wobble(self._settings)
        builder = Builder(self.kit.catalogue, state.cells, state.layout, wobble, self.unit)
        if before is None:
            keys = builder.chunks_in_use()
        else:
            keys = builder.chunks_changed(state.changed, state.edited, state.painted)
        return Work(enumerate(builder.chunks(keys)), len(keys), map(str, keys.tolist()))

    def surface(self, built: Surface) -> Surface:
        return replace(built, on_faces={})

    def whole(self, state: HouseState, *, details: bool) -> Surface:
        if not details:
            model, space = (
                shell(state.cells),
                Space(state.cells, read_wobble(self._settings), self.unit),
            )
            return Surface(model.at(space.bend(model.points)), on_points={REST: model.points})
        surfaces = [self.surface(chunk.build()) for _, chunk in self.work(state).chunks]
        return Surface.join(surfaces) if surfaces else Surface(Sketch().model())

    def cast(self, origin: Floats, direction: Floats) -> MeshHit | None:
        """The first face that a local ray meets, among those that are shown."""
        objects, boxes = self.chunks.boxes()
        entries, best = box_entries(origin, direction, boxes), None
        for index in np.argsort(entries):
            if entries[index] >= (best.distance if best else np.inf):
                break
            hit = _cast(objects[index].data, origin, direction)
            if hit and (best is None or hit.distance < best.distance):
                best = hit
        return best

    def _write(self, key: str, fingerprint: str, built: Surface) -> None:
        fill = partial(write_surface, surface=built, materials=self.materials())
        self.chunks.write(key, fingerprint, fill, built.model.points)

    def _describe(self, state: HouseState) -> str:
        return f"{state.edition} {read_wobble(self._settings)} {self.unit}"


def _cast(mesh: Any, origin: Floats, direction: Floats) -> MeshHit | None:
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
