"""From a terrain's stored state to what it shows. Everything is computed before it is written."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise

import numpy as np

from ...geometry.core.arrays import Floats
from ...geometry.core.errors import StonewrightError
from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between, stepwise
from ...geometry.styles.harbor.props import make_prop
from ...geometry.terrain.clearings import Clearing, levelled
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.land import Land
from ...geometry.terrain.paths.earthworks import cut_in, kept_under
from ...geometry.terrain.paths.path import LaidRoad
from ...geometry.terrain.paving.meshes import RoadMeshes
from ...geometry.terrain.rivers.channels import kept_by_falls, with_channels
from ...geometry.terrain.rivers.courses import downstream
from ...geometry.terrain.rivers.descent import rerouted
from ...geometry.terrain.rivers.laying import lay_rivers
from ...geometry.terrain.rivers.water_mesh import river_water
from ...geometry.terrain.rivers.waters import Waters
from ...geometry.terrain.roads.arrivals import led_to_streets
from ...geometry.terrain.roads.laying import above_rivers, lay_roads
from ...geometry.terrain.roads.ramps import kept_in_towns, up_to_streets
from ...geometry.terrain.scenery.forest import Forest
from ...geometry.terrain.scenery.relief import relief
from ...geometry.terrain.scenery.riverbanks import bank_models
from ..store.terrain import TerrainSettings
from .display import TerrainDisplay
from .paint import whole_paint
from .planting import Planting
from .replay import sculpted
from .source import source_ground

_prop = cache(make_prop)


@stepwise
def natural_ground(settings: TerrainSettings) -> Steps[Heightfield]:
    """The ground before any road or clearing."""
    source = yield from between(0, 0.7, source_ground(settings))
    return (yield from between(0.7, 1, sculpted(settings, source)))


def shaped_land(settings: TerrainSettings, natural: Heightfield) -> Steps[Land]:
    """The natural ground with its clearings, and then its rivers and its roads cut in."""
    clearings, grade = list(settings.read_clearings().values()), settings.grade / 100
    drawn_roads, drawn_rivers = (
        [path._replace(width=settings.built_width(path.width)) for path in paths]
        for paths in (settings.read_drawn_roads(), settings.read_drawn_rivers())
    )
    if drawn_rivers:
        source = yield from between(0, 0, source_ground(settings))
        drawn_rivers = [downstream(path, source) for path in drawn_rivers]
    drawn_rivers = yield from between(0, 0, rerouted(drawn_rivers, natural, settings.water_level))
    drawn_roads = [led_to_streets(road, clearings) for road in drawn_roads]
    # Roads are laid again for what came after each town, and stay as they were in that town.
    pairs = enumerate(pairwise(clearings), 1)
    counts = [count for count, (one, later) in pairs if one.is_town and later.spares_others]
    roads: list[LaidRoad] = []
    towns: list[Clearing] = []
    for some in (clearings[:count] for count in (*counts * bool(drawn_roads), len(clearings))):
        ground, level = levelled(natural, some), settings.water_level
        waters = Waters(level, lay_rivers(drawn_rivers, ground, level=level, clearings=some))
        cut = yield from between(0, 0, cut_in.steps(ground, waters.rivers))
        ground = with_channels(kept_by_falls(cut, ground, waters.rivers), waters.rivers)
        laid = lay_roads(drawn_roads, ground, grade=grade, waters=waters, clearings=some)
        roads = kept_in_towns(roads, laid, towns, ground, grade) if roads else laid
        towns += some[-1:]
        yield 0
    if roads:
        roads = above_rivers(up_to_streets(roads, clearings, ground, grade), ground, waters, grade)
        ground = yield from between(0.2, 1, cut_in.steps(ground, roads, waters.rivers))
        ground = kept_under(with_channels(ground, waters.rivers), roads)
    return Land(ground, waters, roads, clearings)


def build_terrain(settings: TerrainSettings, land: Land) -> Steps[None]:
    """Build everything on the shaped ground."""
    surface, verges = yield from _roads(settings, land)
    rivers = yield from _rivers(settings, land)
    yield 0.2
    settings.source_span = np.array((yield from between(0.2, 0.2, _source_span(settings, land))))
    paint = yield from between(0.2, 0.2, whole_paint(settings, land))
    forest = (yield from between(0.2, 0.9, planting_on(settings, land))).forest()
    rocks = yield from between(0.9, 1, _relief(settings, land, paint, forest))

    settings.fit_stones(land)
    display = TerrainDisplay(settings)
    display.show_ground(land.ground, paint)
    display.show_road(surface, verges)
    display.show_rivers(*rivers)
    display.show_forest(forest)
    display.show_relief(rocks)
    settings.write_land(land)


def _roads(settings: TerrainSettings, land: Land) -> Steps[tuple[Mesh | None, Mesh | None]]:
    """The roads with their bridges, and what stands beside them."""
    if not land.roads:
        return None, None
    yield 0
    roads = RoadMeshes(land)
    surface = yield from _joined(roads.surfaces(_prop), 0)
    if not settings.roadside:
        return surface, None
    return surface, (yield from _joined(chain(*(s.models(_prop) for s in roads.roadsides())), 0.1))


def _rivers(settings: TerrainSettings, land: Land) -> Steps[tuple[Mesh | None, Mesh | None]]:
    """The rivers' water, and what stands on their banks."""
    if not (rivers := land.waters.rivers):
        return None, None
    water = yield from _joined(
        (river_water(each, land.ground, land.waters) for each in rivers), 0.1
    )
    if not settings.roadside:
        return water, None
    return water, (yield from _joined(chain(*(bank_models(each, land) for each in rivers)), 0.1))


def _joined(parts: Iterable[Mesh], share: float) -> Steps[Mesh]:
    """One mesh, with a step for each part. Their number is not known, so the share stands."""
    made = []
    for part in parts:
        made.append(part)
        yield share
    return Mesh.join(made)


def build_forest(settings: TerrainSettings, ground: Heightfield) -> Steps[None]:
    land, display = settings.read_land(ground), TerrainDisplay(settings)
    forest = (yield from between(0, 0.9, planting_on(settings, land))).forest()
    rocks = yield from between(
        0.9, 1, _relief(settings, land, display.ground_paint(ground), forest)
    )
    display.show_forest(forest)
    display.show_relief(rocks)


def _relief(
    settings: TerrainSettings, land: Land, paint: Floats | None, forest: Forest
) -> Steps[Mesh | None]:
    if not settings.relief:
        return None
    zones = settings.read_zones()
    rocks = yield from relief(land, zones, paint, forest.positions, settings.height)
    return rocks if len(rocks.sizes) else None


def planting_on(settings: TerrainSettings, land: Land) -> Steps[Planting]:
    """The forest is chosen on the ground that it was planted on, so sculpting moves no tree."""
    planned, planting, count = land, Planting(settings, land), settings.sculpts_before_forest
    if settings.has_forest and count < settings.strokes.count("sculpt"):
        source = yield from between(0, 0, source_ground(settings))
        natural = yield from between(0, 0, sculpted(settings, source, count))
        with suppress(StonewrightError):  # A river may have no way down there.
            planned = yield from between(0, 0.3, shaped_land(settings, natural))
    yield from between(0.3, 1, planting.grow(planned))
    return planting


def _source_span(settings: TerrainSettings, land: Land) -> Steps[tuple[float, float]]:
    """The heights between which the layers are spread, so that no edit moves the snow line."""
    if land.roads or land.waters.rivers or land.clearings or settings.strokes.count("sculpt"):
        return (yield from source_ground(settings)).span
    return land.ground.span
