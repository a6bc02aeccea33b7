"""A terrain's trees: the forest that its settings describe, and then its strokes."""

import bpy
import numpy as np

from ...geometry.core.steps import Steps, between
from ...geometry.terrain import splat
from ...geometry.terrain.heightfield import Heightfield
from ...geometry.terrain.land import Land
from ...geometry.terrain.scenery.forest import (
    NO_TREES,
    Forest,
    ForestSite,
    RoadLines,
    TreeModel,
    plant,
    regrounded,
)
from ...geometry.terrain.scenery.scree import bareness
from ...geometry.terrain.scenery.tree_strokes import TreePlots
from ...geometry.terrain.strokes import LandStroke
from ..common.meshes import read_attribute
from ..store.terrain import TerrainSettings
from .source import source_erosion

_SMALLEST_TREE = 0.01


class Planting:
    """A forest that is first grown, and can then take more strokes."""

    def __init__(self, settings: TerrainSettings, land: Land) -> None:
        self._settings, self._land = settings, land
        trees = settings.read_trees()
        self._models = [TreeModel(species, _crown_radius(tree)) for species, tree in trees]
        self._wild = NO_TREES
        self._plots: TreePlots | None = None

    def grow(self, planned: Land) -> Steps[None]:
        """Choose the trees on the land that they were planned for, and apply the stored strokes."""
        settings, models = self._settings, self._models
        self._site = self._site_on(planned)
        if models and settings.has_forest and settings.tree_count:
            near_road, seed = settings.spread == "ROAD", settings.tree_seed
            along = settings.read_forest_roads() or RoadLines.of(planned.roads)
            if settings.erosion:
                erosion = yield from between(0, 0, source_erosion(settings))
                scree = Heightfield(bareness(erosion, settings.erosion), planned.ground.extent)
                self._site = self._site._replace(scree=scree)
            wild = plant.steps(
                self._site, models, settings.tree_count, along=along, near_road=near_road, seed=seed
            )
            self._wild = yield from between(0, 0.9, wild)
            if planned is not self._land:
                self._wild = regrounded(self._wild, self._site._replace(land=self._land), models)
        for stroke in settings.strokes.read().only("trees").strokes(self._land.ground.size):
            self.apply(stroke)
            yield 0.9

    def apply(self, stroke: LandStroke) -> None:
        self._plots = self._plots or TreePlots(self._land.ground, self._wild)
        self._plots.apply(stroke)

    def forest(self) -> Forest:
        if not (self._plots and self._models):
            return self._wild
        return self._plots.forest(self._land, self._site, self._models, self._settings.tree_seed)

    def _site_on(self, land: Land) -> ForestSite:
        # The lower of the two: under the snow, and under the top of what was levelled.
        zones = self._settings.read_zones()
        lines = (splat.tree_line(land.ground, each) for each in (zones, zones._replace(span=())))
        return ForestSite(land, min(lines), zones.span[0] if zones.span else -np.inf)


def _crown_radius(tree: bpy.types.Object) -> float:
    assert isinstance(tree.data, bpy.types.Mesh)
    points = np.vstack([read_attribute(tree.data, "position"), np.full(3, _SMALLEST_TREE)])
    return float(np.hypot(*points[:, :2].T).max())
