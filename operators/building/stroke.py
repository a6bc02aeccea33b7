"""One click or drag of the Build tool: the cells it passes over, and the way back."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from mathutils import Vector

from ...scene.building.api import Cell
from ...scene.store.building import AUTOMATIC
from ...scene.town.api import Town
from ..common.viewport import Ray
from . import effects
from .aim import Action, AimedCell
from .kinds import kind_after, stroke_kind
from .slope import SlopeDrag

HALVINGS = 4  # of a step whose ends lie in different cells, to find the cells between them
SLAB_SAMPLES = (0.98, 0.75, 0.5, 0.25, 0.02)  # heights through a layer, from its top down


class Stroke:
    """A stroke changes the aimed cell at once, and more cells on each `sweep`.

    Adding and removing keep to the layer of the first cell. If they followed the surface, a drag
    would climb its own new cells towards the viewer, or drill away from them.
    """

    def __init__(
        self, start: AimedCell, ray: Ray, action: Action, color: int, kind: str = AUTOMATIC
    ) -> None:
        self.building, self.action, self.color = start.building, action, color
        self.kind = stroke_kind(start, action, kind)
        self.before = self.building.cells
        self.roll_back = self.building.bookmark()  # leaves the building as the stroke found it
        self.changed: set[Cell] = set()
        self._ray = ray
        self._to_world = self.building.object.matrix_world.copy()
        self._to_local = self._to_world.inverted_safe()
        self._grabbed_at = (self._to_local @ start.position).z
        self._layer, self._bottom, self._top = self._layer_of(start)
        self._slope: SlopeDrag | None = None
        if isinstance(town := self.building, Town) and town.follows_terrain:
            self._slope = SlopeDrag(town, start.cell, self.kind) if start.cell else None
        self._apply({start.cell})

    def sweep(self, ray: Ray, steps: int) -> None:
        """Move on to another ray, through `steps` rays in between so that no cell is skipped."""
        last, self._ray = self._ray, ray

        def cell(share: float) -> Cell | None:
            origin = last.origin.lerp(ray.origin, share)
            return self._cell_under(Ray(origin, last.direction.lerp(ray.direction, share)))

        def between(
            low: float, first: Cell | None, high: float, second: Cell | None, depth: int
        ) -> Iterator[Cell | None]:
            if first != second and depth:
                middle = (low + high) / 2
                yield (found := cell(middle))
                yield from between(low, first, middle, found, depth - 1)
                yield from between(middle, found, high, second, depth - 1)

        samples = [(share, cell(share)) for share in np.linspace(0.0, 1.0, steps + 1).tolist()]
        passed = {found for _, found in samples[1:]}
        for near, far in pairwise(samples):
            passed.update(between(*near, *far, HALVINGS))
        self._apply(passed)

    def _apply(self, cells: set[Cell | None]) -> None:
        fresh = [cell for cell in cells - self.changed if cell and self._would_change(cell)]
        if not fresh:
            return
        if self.action is Action.REMOVE:
            self.building.clear(fresh)
        elif self.kind and isinstance(town := self.building, Town):
            kinds = {cell: kind_after(town, cell, self.kind) for cell in fresh}
            town.fill(fresh, self.color, kind=kinds)
        else:
            self.building.fill(fresh, self.color)
        self.changed.update(fresh)
        if self.action is not Action.PAINT:
            effects.play(self.building, fresh, removed=self.action is Action.REMOVE)

    def _would_change(self, cell: Cell) -> bool:
        if cell not in self.before:
            return self.action is Action.ADD
        if self.action is not Action.PAINT:
            return self.action is Action.REMOVE
        if self.before[cell] != self.color:
            return True
        town = self.building
        return isinstance(town, Town) and kind_after(town, cell, self.kind) != town.kinds[cell]

    def _cell_under(self, ray: Ray) -> Cell | None:
        if self.action is Action.PAINT:
            hit = self.building.raycast(*ray)
            return hit.cell if hit else None
        ray = ray.transformed(self._to_local)
        if self.action is Action.ADD:
            return self._cell_at_height(ray, self._grabbed_at)
        # The first cell that the ray met in this layer before the stroke began.
        shares = SLAB_SAMPLES if ray.direction.z < 0 else SLAB_SAMPLES[::-1]
        heights = (self._bottom + share * (self._top - self._bottom) for share in shares)
        cells = (self._cell_at_height(ray, height) for height in heights)
        return next((cell for cell in cells if cell in self.before), None)

    def _cell_at_height(self, ray: Ray, height: float) -> Cell | None:
        """The cell of the stroke's layer that is above or below a local ray at a height."""
        if self._slope and not self._slope.is_level:
            return self._slope.cell_under(ray, height)
        point = ray.hit_plane((0.0, 0.0, height), (0.0, 0.0, 1.0))
        if point is None:
            return None
        middle = Vector((point.x, point.y, (self._bottom + self._top) / 2))
        cell = self.building.cell_at(self._to_world @ middle)
        if cell and self._slope and self._layer < self._slope.level_at(cell[0]):
            return None  # inside the hill
        return cell and (*cell[:-1], self._layer)  # A wobbly layer sags out of its plane.

    def _layer_of(self, start: AimedCell) -> tuple[int, float, float]:
        # A drag that begins on open water removes from the layer that lies there.
        cell = start.cell or self.building.cell_at(start.position)
        if cell is None:
            return 0, self._grabbed_at, self._grabbed_at
        plan, *heights = self.building.cell_prism(cell)
        bottom, top = self.building.bend([(*plan.mean(axis=0), z) for z in heights])[:, 2].tolist()
        return cell[-1], bottom, top
