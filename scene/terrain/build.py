"""From a terrain's stored state to what it shows. Everything is computed before it is written."""

from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise

import bpy
import numpy as np

from ...geometry.core.mesh import Mesh
from ...geometry.core.steps import Steps, between, stepwise
from ...geometry.styles.harbor.props import make_prop
from ...geometry.terrain import splat
from ...geometry.terrain.bridges import bridges
from ...geometry.terrain.clearings import Clearing, levelled
from ...geometry.terrain.earthworks import cut_in
from ...geometry.terrain.forest import Forest, ForestSite, TreeModel, plant
from ...geometry.terrain.heightfield import Heightfield, flat_heightfield
from ...geometry.terrain.heightmaps.resampling import resampled
from ...geometry.terrain.mountains import Mountains
from ...geometry.terrain.paving import pave
from ...geometry.terrain.road import Road, kept_in_towns, lay_road
from ...geometry.terrain.roadside import Roadside
from ..common.meshes import read_attribute
from ..store.terrain import TerrainSettings
from .display import TerrainDisplay
from .heightmaps import heightmap_for

_SMALLEST_TREE = 0.01
_prop = cache(make_prop)


@stepwise
def natural_ground(settings: TerrainSettings) -> Steps[Heightfield]:
    """The ground before any road or clearing."""
    if heightmap := (yield from heightmap_for(settings)):
        levels = heightmap.levels[::-1]
        proportions = heightmap.reading.proportions(exact=settings.true_size)
    else:
        recipe = Mountains(*(getattr(settings, name) for name in Mountains._fields))
        levels, proportions = (yield from recipe.levels(settings.resolution + 1)), (1, 1)
    yield 1
    ground = flat_heightfield(proportions, settings.size, settings.resolution)
    if levels.shape != ground.heights.shape:
        levels = resampled(levels, ground.heights.shape)
    return ground.with_heights(levels * np.float32(settings.height))


def shaped_ground(
    settings: TerrainSettings, natural: Heightfield
) -> Steps[tuple[Heightfield, Road | None]]:
    """The natural ground with its clearings and its road's earthworks, and that road."""
    clearings = list(settings.read_clearings().values())
    if (route := settings.read_route()) is None:
        return levelled(natural, clearings), None
    width, grade, water = settings.built_road_width, settings.grade / 100, settings.water_level
    # The road is laid again for what came after each town, and stays as it was in that town.
    pairs = enumerate(pairwise(clearings), 1)
    counts = [count for count, (one, later) in pairs if one.is_town and later.spares_others]
    road: Road | None = None
    towns: list[Clearing] = []
    for some in (clearings[:count] for count in (*counts, len(clearings))):
        ground = levelled(natural, some)
        laid = lay_road(route, ground, width=width, grade=grade, water=water, clearings=some)
        road = kept_in_towns(road, laid, towns, ground, grade) if road else laid
        towns += some[-1:]
        yield 0
    assert road is not None
    return (yield from between(0.2, 1, cut_in.steps(ground, road))), road


def build_terrain(settings: TerrainSettings, ground: Heightfield, road: Road | None) -> Steps[None]:
    """Build everything on the shaped ground."""
    water, clearings = settings.water_level, list(settings.read_clearings().values())
    surface = verges = None
    if road is not None:
        yield 0
        stonework = () if water is None else bridges(road, ground, water, _prop("lamp"))
        surface = yield from _joined(chain([pave(road)], stonework), 0)
        if settings.roadside:
            verges = yield from _joined(Roadside(road, ground, water, clearings).models(_prop), 0.1)
    yield 0.2
    forest = yield from between(0.2, 1, _forest(settings, ground, road))

    display = TerrainDisplay(settings)
    display.show_ground(ground)
    display.show_road(surface, verges)
    display.show_forest(forest)
    settings.write_road(road)


def _joined(parts: Iterable[Mesh], share: float) -> Steps[Mesh]:
    """One mesh, with a step for each part. Their number is not known, so the share stands."""
    made = []
    for part in parts:
        made.append(part)
        yield share
    return Mesh.join(made)


def build_forest(settings: TerrainSettings, ground: Heightfield) -> Steps[None]:
    forest = yield from _forest(settings, ground, settings.read_road())
    TerrainDisplay(settings).show_forest(forest)


def _forest(
    settings: TerrainSettings, ground: Heightfield, road: Road | None
) -> Steps[Forest | None]:
    models = [TreeModel(species, _crown_radius(tree)) for species, tree in settings.read_trees()]
    if not (models and settings.tree_count):
        return None
    zones, clearings = settings.read_zones(), list(settings.read_clearings().values())
    site = ForestSite(ground, road, zones.water, clearings, splat.tree_line(ground, zones))
    near_road = settings.spread == "ROAD"
    count, seed = settings.tree_count, settings.tree_seed
    return (yield from plant.steps(site, models, count, near_road=near_road, seed=seed))


def _crown_radius(tree: bpy.types.Object) -> float:
    assert isinstance(tree.data, bpy.types.Mesh)
    points = np.vstack([read_attribute(tree.data, "position"), np.full(3, _SMALLEST_TREE)])
    return float(np.hypot(*points[:, :2].T).max())
