"""Towns with every kind of cell, as {cell: kind}."""

import numpy as np
from stonewright.geometry.cells.table import CellKind, Cells
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.town.builder import TownBuilder
from stonewright.geometry.town.cells import keys_of
from stonewright.geometry.town.compiled_kit import built_in_kit
from stonewright.geometry.town.grid_cache import GridCache
from stonewright.geometry.town.options import TownOptions
from towns import inner

KINDS = [kind.name.lower() for kind in CellKind]


def builder_of_kinds(grid, kinds, color=None, **options):
    vertices, layers = np.array(sorted(kinds)).T
    numbers = np.array([CellKind[kinds[cell].upper()] for cell in sorted(kinds)])
    cells = Cells.of(keys_of(vertices, layers), vertices % 10 if color is None else color, numbers)
    return TownBuilder(GridCache(grid), cells, built_in_kit(HARBOR), TownOptions(**options))


def stack(vertices, kind, lowest, highest):
    return {(vertex, layer): kind for vertex in vertices for layer in range(lowest, highest + 1)}


def scattered_kinds(grid, seed, share=0.5, layers=5):
    """Each cell is filled by chance, and is of any kind."""
    random = np.random.default_rng(seed)
    cells = [(v, k) for v in inner(grid) for k in range(layers) if random.random() < share]
    return {cell: KINDS[random.integers(len(KINDS))] for cell in cells}


def clustered_kinds(grid, seed, clusters=34):
    """Patches of ground at three levels, and over them patches of buildings, some with towers."""
    random, vertices = np.random.default_rng(seed), np.array(inner(grid))

    def patches(count):
        centers = grid.vertices[random.choice(vertices, count, replace=False)]
        return np.linalg.norm(grid.vertices[vertices, None] - centers, axis=2).argmin(axis=1)

    grounds = random.choice(["street"] * 4 + ["garden", "rock"], clusters // 2)
    buildings = random.choice(["hall", "rampart", "house", "", "", "", ""], clusters)
    levels, storeys = random.integers(0, 4, clusters // 2), random.integers(1, 4, clusters)
    kinds = {}
    for vertex, ground, building in zip(
        vertices.tolist(), patches(clusters // 2), patches(clusters), strict=True
    ):
        level = int(levels[ground])
        kinds |= stack([vertex], str(grounds[ground]), 0, level)
        if kind := str(buildings[building]):
            top = level + int(storeys[building]) + 2 * (random.random() < 0.15)
            kinds |= stack([vertex], kind, level + 1, top)
    return kinds
