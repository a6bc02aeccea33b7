"""A town's grid, as it is stored on its root."""

import hashlib
from typing import Any

import numpy as np

from ...geometry.core.arrays import Bools
from ...geometry.core.errors import StonewrightError
from ...geometry.grid import Grid, Outline
from ...geometry.town.builder import GridCache
from ...geometry.town.foundation import DRY, ROAD, WATER, Foundation
from ...geometry.town.gates import RoadCorridor, RoadPath
from ..store.roots import read_array, write_array

_LANDS_KEPT = 16
# By the digest of a grid's content. A stored grid never changes, so these cannot go stale.
_lands: dict[str, GridCache] = {}


def check_grid(grid: Any) -> None:
    if not isinstance(grid, Grid):
        raise StonewrightError(
            f"A town needs a grid, not {type(grid).__name__}. Make one with make_grid(outline)."
        )


def write_grid(settings: Any, grid: Grid) -> None:
    arrays: dict[str, Any] = {
        "vertices": np.asarray(grid.vertices, float),
        "triangles": grid.triangles,
        "outer": grid.outer,
        "grid_numbers": np.array([grid.edge_length, grid.irregularity], float),
    }
    if grid.outline is not None:
        rings = (*grid.outline.rings, *grid.outline.holes)
        arrays["outline"] = np.concatenate(rings)
        arrays["outline_sizes"] = [len(grid.outline.rings), *map(len, rings)]
    digest = hashlib.blake2b(str(grid.seed).encode(), digest_size=16)
    for name, values in arrays.items():
        write_array(settings, name, values)
        digest.update(read_array(settings, name).tobytes())
    settings["grid_seed"] = str(grid.seed)  # as text, since it may not fit 32 bits
    settings["grid_digest"] = digest.hexdigest()


def read_grid_cache(settings: Any) -> GridCache:
    digest = settings.get("grid_digest")
    land = _lands.pop(digest, None) or GridCache(_read_grid(settings))
    _lands[digest] = land
    if len(_lands) > _LANDS_KEPT:
        del _lands[next(iter(_lands))]
    return land


def write_foundation(settings: Any, wet: Bools, footing: float, way: RoadPath | None) -> None:
    kinds = np.where(wet, WATER, DRY)
    settings.pop("way", None)
    if way and (lane := RoadCorridor(read_grid_cache(settings), way).vertices):
        kinds[list(lane)] = ROAD
        write_array(settings, "way", np.append(way.width, way.points))
    write_array(settings, "ground", kinds)
    settings["footing"] = footing


def read_foundation(settings: Any) -> Foundation:
    if "ground" not in settings:
        return Foundation()
    return Foundation(
        read_array(settings, "ground").astype(np.uint8).tobytes(), settings["footing"]
    )


def read_corridor(settings: Any) -> RoadCorridor | None:
    """None unless a terrain's road crosses the grid."""
    if "way" not in settings:
        return None
    numbers = read_array(settings, "way")
    return RoadCorridor(read_grid_cache(settings), RoadPath(numbers[1:].reshape(-1, 2), numbers[0]))


def _read_grid(settings: Any) -> Grid:
    vertices = read_array(settings, "vertices").reshape(-1, 2)
    triangles = read_array(settings, "triangles").reshape(-1, 3).astype(np.int64)
    outer = read_array(settings, "outer").astype(bool)
    for array in (vertices, triangles, outer):
        array.flags.writeable = False
    edge_length, irregularity = read_array(settings, "grid_numbers").tolist()
    outline = None
    if "outline" in settings:
        land_rings, *sizes = read_array(settings, "outline_sizes")
        rings = np.split(read_array(settings, "outline").reshape(-1, 2), np.cumsum(sizes)[:-1])
        outline = Outline(tuple(rings[:land_rings]), tuple(rings[land_rings:]))
    seed = int(settings["grid_seed"])
    return Grid(vertices, triangles, outer, edge_length, (), outline, irregularity, seed)
