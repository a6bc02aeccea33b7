"""The Find Road tool: click two places, and a gentle road joins them."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.core.arrays import Floats, lengths, transformed
from ...geometry.core.errors import StonewrightError
from ...scene.building.api import Building, building_of
from ...scene.store.schema import field
from ...scene.terrain import Terrain, residents
from ...shaders import overlay
from ...shaders.overlay import GOLD, Shape
from ..common.base import Result
from ..common.pen import ADD_POINT, REMOVE_POINT, PenOperator, draw_banner, draw_caption
from ..common.viewport import ray_through
from ..terrain.base import TerrainOperator, current_terrain
from . import shapes
from .active import make_active, next_road
from .pointing import SnapTargets, why_off_terrain

DASHES = 24
_PLACE: dict[str, Any] = {"options": {"HIDDEN", "SKIP_SAVE"}}


class PickedPlace(NamedTuple):
    position: Floats  # (3,), in world space
    words: str
    building: Building | None = None


class STONEWRIGHT_OT_join_places(PenOperator, TerrainOperator):
    """Click two places, towns or houses, and a road joins them by a gentle route"""

    bl_label = "Find Road"

    start_at: tuple[float, float] = field("Start", "World x and y", size=2, **_PLACE)
    end_at: tuple[float, float] = field("End", "World x and y", size=2, **_PLACE)
    start_building: str = field("From", "A town or a house, in place of Start", **_PLACE)
    end_building: str = field("To", "A town or a house, in place of End", **_PLACE)

    def run(self, context: bpy.types.Context) -> None:
        terrain = current_terrain(context)
        start = _named(self.start_building) if self.start_building else self.start_at[:]
        end = _named(self.end_building) if self.end_building else self.end_at[:]
        make_active(terrain.find_road(start, end, **next_road(terrain))[-1])

    def start(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        terrain = current_terrain(context)
        self._first: PickedPlace | None = None
        self._targets = SnapTargets(terrain, terrain.roads)
        self._buildings = residents.buildings_on(terrain.object)
        self.bind(context, ADD_POINT, REMOVE_POINT)
        return None

    def click(self, context: bpy.types.Context, event: bpy.types.Event) -> Result | None:
        first, place = self._first, self._pointed(context)
        if place is None:
            if self._mouse:
                reason = why_off_terrain(context, current_terrain(context), self._mouse, "road")
                self.refuse(context, event, reason)
            return None
        if first is None:
            self._first = place
            return None
        self.start_at, self.start_building = _stored(first)
        self.end_at, self.end_building = _stored(place)
        return self.finish(context, event)

    def step_back(self) -> None:
        self._first = None

    def draw_view(self, context: bpy.types.Context) -> None:
        terrain, drawn = current_terrain(context), []
        places = list(filter(None, (self._first, self._pointed(context))))
        if len(places) == 2:
            line = np.linspace(places[0].position, places[1].position, 2 * DASHES)
            drawn.append(overlay.lines(line.reshape(-1, 2, 3), GOLD, 2.5))
        for place in places:
            drawn += [_plot_outline(terrain, place.building)] if place.building else []
            drawn += shapes.dots(place.position[None], GOLD, 11.0)
        overlay.draw(drawn)

    def draw_screen(self, context: bpy.types.Context) -> None:
        if place := self._pointed(context):
            draw_caption(context, place.position, place.words, alert=False)
        which = "ends" if self._first else "starts"
        advice = f"Click where the road {which}: a town, a house, a road or open ground"
        draw_banner(context, advice, self._refusal)

    def _pointed(self, context: bpy.types.Context) -> PickedPlace | None:
        if not (self._mouse and (point := self._targets.under(context, self._mouse))):
            return None
        terrain, ray = current_terrain(context), ray_through(context, self._mouse)
        depth = lengths(point.position - np.array(ray.origin))
        local = transformed(point.position, terrain._inverse_matrix())[:2]
        plots = terrain.clearings
        for building in self._buildings:
            hit, words = building.raycast(*ray), f'"{building.object.name}"'
            if hit and hit.cell is not None and hit.distance < depth:
                return PickedPlace(np.array(hit.position), words, building)
            if not plots[building.settings.clearing].distances(local):
                return PickedPlace(point.position, words, building)
        return PickedPlace(point.position, point.snapped_to)


def _named(name: str) -> Building:
    if name not in bpy.data.objects:
        raise StonewrightError(f'There is no object "{name}". Name a town or a house.')
    return building_of(bpy.data.objects[name])


def _stored(place: PickedPlace) -> tuple[tuple[float, float], str]:
    x, y, _ = place.position
    return (x, y), place.building.object.name if place.building else ""


def _plot_outline(terrain: Terrain, building: Building) -> Shape:
    outline = terrain.clearings[building.settings.clearing].outline
    return overlay.polyline(shapes.draped(terrain, outline, closed=True), GOLD, 2.5, closed=True)
