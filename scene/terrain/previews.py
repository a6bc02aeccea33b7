"""Showing a stroke while it is drawn. Each dab computes only what lies under the brush.

Only the meshes change. `sculpting.add_stroke` then stores the stroke, or `roll_back` drops it.
"""

from typing import TYPE_CHECKING

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.steps import finish
from ...geometry.terrain import brushes, lattice, solid_chart, splat
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.strokes import LandBrush, LandStroke, Window
from ..common.meshes import read_attribute, write_attribute
from ..common.model_meshes import UV_MAP
from . import paint, tree_models
from .build import build_forest, natural_ground, planting_on
from .display import TerrainDisplay

if TYPE_CHECKING:
    from .api import Terrain


class StrokePreview:
    """A stroke that begins with one point, and goes on with each `extend`."""

    def __init__(self, terrain: "Terrain", start: LandStroke) -> None:
        terrain._require_editable()
        self.terrain, self.ground = terrain, terrain.ground  # as the stroke found it
        self.shown = self.ground
        self._start, self._points = start, [start.points[0]]
        self._display = TerrainDisplay(terrain.settings)
        self._prepare()
        self._dab(start)

    @property
    def stroke(self) -> LandStroke:
        return self._start._replace(points=np.array(self._points))

    @property
    def last_point(self) -> Floats:
        return self._points[-1]

    def extend(self, point: Floats) -> None:
        """Go on to an x, a y and a pressure."""
        self._points.append(point)
        self._dab(self._start._replace(points=np.array(self._points[-2:])))

    def roll_back(self) -> None:
        raise NotImplementedError

    def _prepare(self) -> None:
        raise NotImplementedError

    def _dab(self, segment: LandStroke) -> None:
        raise NotImplementedError


def preview_of(terrain: "Terrain", start: LandStroke) -> StrokePreview:
    kinds = {"sculpt": _SculptPreview, "paint": _PaintPreview, "trees": _TreePreview}
    return kinds[start.brush.kind](terrain, start)


class _GroundPreview(StrokePreview):
    """A stroke that changes the ground's mesh. It keeps that mesh's arrays, to change in place."""

    def _prepare(self) -> None:
        ground = self.ground
        self._zones = splat.pinned(self.terrain.settings.read_zones(), ground)
        self._values = splat.coordinates(ground, self._zones)
        self._weights = np.zeros(ground.heights.shape, np.float32)
        self._paint = self._old_paint = self._display.ground_paint(ground)
        self._mesh = self._display.ground_to_draw_on()
        if self._paint is not None:
            self._solid_uvs = solid_chart.painted_uvs(self._values, self._paint)

    def roll_back(self) -> None:
        self._display.show_ground(self.ground, self._old_paint)

    def _dab(self, segment: LandStroke) -> None:
        window = segment.window(self.ground)
        if (weights := self._weights[window]).size:
            np.maximum(weights, brushes.weigh(segment, self.ground, window), out=weights)
            self._change(window, weights)
            self.write()

    def write(self) -> None:
        """Hand the arrays to Blender, which takes them only whole."""
        if self._paint is not None:
            paint.write_solid_uvs(self._mesh, self._solid_uvs)
        self._mesh.update()

    def _change(self, window: Window, weights: Floats) -> None:
        raise NotImplementedError

    def _grown(self, window: Window, by: int) -> Window:
        return brushes.grown(window, by, self._weights.shape)

    def _update_solid_uvs(self, window: Window) -> None:
        if self._paint is not None:
            uvs = solid_chart.painted_uvs(self._values[window], self._paint[window])
            self._solid_uvs[_quads(window)] = uvs


class _SculptPreview(_GroundPreview):
    def _prepare(self) -> None:
        self._natural = natural_ground(self.terrain.settings)
        super()._prepare()
        rows, columns = self.ground.heights.shape
        self.shown = self.ground.with_heights(self.ground.heights.copy())
        self._points_3d = lattice.vertices(self.ground)
        pairs = read_attribute(self._mesh, UV_MAP).view(np.uint64)  # which are quicker to move
        self._uvs = pairs.reshape(rows - 1, columns - 1, 4, 1)

    def _change(self, window: Window, weights: Floats) -> None:
        natural, heights = self._natural, self.shown.heights
        rise = brushes.sculpted(self._start, natural, window, weights) - natural.heights[window]
        heights[window] = self._points_3d[window][..., 2] = self.ground.heights[window] + rise
        # A vertex's slope depends on its neighbors, and a quad has its corners' slopes.
        sloped, around = self._grown(window, 1), self._grown(window, 2)
        width, depth = self.ground.cell * (np.array(heights[around].shape[::-1]) - 1)
        values = splat.coordinates(Heightfield(heights[around], (width, depth)), self._zones)
        self._values[sloped] = values[brushes.within(sloped, around)]
        self._uvs[_quads(around)] = solid_chart.quad_corners(self._values[around].view(np.uint64))
        self._update_solid_uvs(around)
        is_at_edge = heights[sloped].shape != tuple(count + 2 for count in weights.shape)
        if is_at_edge or heights[window].min() < 0:
            self._display.show_sides(self.shown)

    def write(self) -> None:
        write_attribute(self._mesh, "position", "FLOAT_VECTOR", "POINT", self._points_3d)
        write_attribute(self._mesh, UV_MAP, "FLOAT2", "CORNER", self._uvs.view(np.float32))
        super().write()


class _PaintPreview(_GroundPreview):
    def _prepare(self) -> None:
        is_erased = self._start.brush is LandBrush.ERASE_PAINT
        laid = paint.laid_paint(self.terrain.settings, self.terrain._land())
        self._laid = finish(laid) if is_erased else None
        super()._prepare()
        self._before = splat.no_paint(self.ground) if self._paint is None else self._paint
        self._paint, self._vectors = self._before.copy(), paint.paint_vectors(self._before)
        if self._old_paint is None:
            self._solid_uvs = solid_chart.painted_uvs(self._values, self._paint)
            self.write()
            self._display.paint()

    def _change(self, window: Window, weights: Floats) -> None:
        assert self._paint is not None
        under = 0.0 if self._laid is None else self._laid[window]
        self._paint[window] = brushes.painted(self._start, self._before[window], weights, under)
        self._vectors[:, window[0], window[1]] = paint.paint_vectors(self._paint[window])
        self._update_solid_uvs(self._grown(window, 1))

    def write(self) -> None:
        paint.write_paint_vectors(self._mesh, self._vectors)
        super().write()


class _TreePreview(StrokePreview):
    def _prepare(self) -> None:
        settings, land = self.terrain.settings, self.terrain._land()
        self._had_models = bool(settings.nursery)
        if self._start.brush is LandBrush.PLANT:
            finish(tree_models.provide(settings))
        self._planting = finish(planting_on(settings, land))

    def roll_back(self) -> None:
        if not self._had_models:
            self.terrain.settings.write_trees([])
        finish(build_forest(self.terrain.settings, self.ground))

    def _dab(self, segment: LandStroke) -> None:
        self._planting.apply(segment)
        self._display.show_forest(self._planting.forest())


def _quads(window: Window) -> Window:
    """The quads between a window's vertices."""
    rows, columns = window
    return slice(rows.start, rows.stop - 1), slice(columns.start, columns.stop - 1)
