"""What a terrain does when one of its settings is changed."""

import warnings
from collections.abc import Callable
from functools import partial

from ...geometry.core.errors import StonewrightError, StonewrightWarning
from ..building.api import Building, refreshed
from ..common.progress import run_steps
from ..store.paths import StoredDrawnPath, path_changed
from ..store.root import RootSettings, colors_changed
from ..store.terrain import (
    TerrainSettings,
    forest_changed,
    ground_changed,
    layers_changed,
    size_changed,
)
from ..store.updates import Setting
from ..town.api import Town
from ..town.growing import Extension, extended
from . import sculpting, settling
from .api import Terrain, is_terrain
from .changes import changing
from .paths import River, Road
from .residents import terrain_under


@colors_changed.connect
def _follow_palette(settings: RootSettings) -> None:
    if is_terrain(settings.id_data):
        Terrain(settings.id_data).repaint()


def _resize(terrain: Terrain) -> None:
    terrain.change(heightmap=terrain.settings.heightmap, true_size=False)


def _replant(terrain: Terrain) -> None:
    if terrain.settings.has_forest:
        terrain.replant()
    elif terrain.settings.nursery:
        run_steps(sculpting.follow_species(terrain))


def _update(action: Callable[[Terrain], None], settings: TerrainSettings) -> None:
    if changing or not is_terrain(settings.id_data):
        return
    # Blender lets nothing be reported from here, so the panel shows what went wrong.
    try:
        with warnings.catch_warnings(action="ignore", category=StonewrightWarning):
            action(Terrain(settings.id_data))
    except StonewrightError as refusal:
        settings.problem = str(refusal)


@path_changed.connect
def _follow_path(stored: StoredDrawnPath) -> None:
    """Apply a field of a road or a river that was set directly, as a panel does."""
    settings = TerrainSettings.of(stored.id_data)

    def apply(terrain: Terrain) -> None:
        if stored in (rivers := list(settings.drawn_rivers)):
            River(terrain, rivers.index(stored)).change()
            return
        index, closed = list(settings.drawn_roads).index(stored), stored.closed
        Setting(stored, "closed").write(settings.laid_roads[index].closed)  # as its line still is
        Road(terrain, index).change(closed=closed, width=stored.width)

    _update(apply, settings)


@refreshed.connect
def _suit_ground(building: Building) -> None:
    if isinstance(building, Town) and building.settings.clearing:
        root = terrain_under(building.object)
        settling.refit(building, Terrain(root) if root else None)


@extended.connect
def _suit_new_land(extension: Extension) -> None:
    town, before = extension
    if town.settings.clearing and (root := terrain_under(town.object)):
        run_steps(settling.extend(Terrain(root), town, before))


ground_changed.connect(partial(_update, Terrain.refresh))
size_changed.connect(partial(_update, _resize))
layers_changed.connect(partial(_update, Terrain.repaint))
forest_changed.connect(partial(_update, _replant))
