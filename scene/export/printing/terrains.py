"""The closed bodies of a terrain: a block, with its road, bridges and trees."""

import warnings

import numpy as np

from ....geometry.core.errors import StonewrightWarning
from ....geometry.core.mesh import Mesh
from ....geometry.core.steps import Steps
from ....geometry.lsystem.sturdy import sturdy_tree
from ....geometry.terrain import blocks
from ....geometry.terrain.paving.meshes import RoadMeshes
from ....geometry.terrain.rivers.channels import flooded
from ...common.chunks import Chunks
from ...common.evaluated import read_shown
from ...common.meshes import read_triangulated
from ...terrain import Terrain
from ...terrain.display import FOREST
from ..options import ExportOptions

_BASE = 0.02  # under the lowest point, as a share of the size
_MOST_QUADS = 700  # along a side of a block that is fused with something
_MOST_TREES = 10_000


def bodies_of(terrain: Terrain, lows: list[float], options: ExportOptions) -> Steps[Mesh]:
    """A terrain's bodies, which overlap. The block reaches under `lows`, where things stand."""
    ground, water = terrain.ground, terrain.water_level
    lowest = max(float(ground.heights.min()), -np.inf if water is None else water)
    depth = _BASE * ground.size
    bottom = min([lowest - depth, *(low - depth / 4 for low in lows)])
    others = [] if options.details is False else _trees(terrain)
    yield 0.5
    if (land := terrain.settings.read_land(ground)).roads:
        others += RoadMeshes(land).solids()
    ground = flooded(ground, land.waters.rivers)
    if others or lows:
        ground = blocks.coarser(ground, _MOST_QUADS)
    block = blocks.block(ground, water, bottom)
    bodies = Mesh.join([block, *others])
    if others:  # On a small terrain, roots and piers are deeper than its base.
        heights = bodies.points[len(block.points) :, 2]
        heights[:] = np.maximum(heights, bottom + depth / 8)
    return bodies


def _trees(terrain: Terrain) -> list[Mesh]:
    if not terrain.tree_count:
        return []
    forest = Chunks(terrain.object).part(FOREST)
    kinds = read_shown(forest, lambda shown, _: read_triangulated(shown.data))
    kinds = [(mesh, places) for mesh, places in kinds if len(mesh.sizes)]
    count = sum(len(places) for _, places in kinds)
    if (share := _MOST_TREES / max(count, _MOST_TREES)) < 1:
        message = f'Of the {count:,} trees of "{terrain.object.name}", {_MOST_TREES:,} are printed.'
        warnings.warn(message, StonewrightWarning, stacklevel=2)
    trees: list[Mesh] = []
    for mesh, places in kinds:
        kept = np.linspace(0, len(places) - 1, round(share * len(places))).round().astype(int)
        trees += map(sturdy_tree(mesh).moved, places[kept])
    return trees
