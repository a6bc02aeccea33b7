"""The solver's promises, checked on plain tuples without its tables."""

from collections import Counter
from itertools import product

import numpy as np
from stonewright.geometry.styles.crooked import CROOKED
from towns import shown


def turn(offset, rotation):
    x, y, z = offset
    return [(x, y, z), (-y, x, z), (-x, -y, z), (y, -x, z)][rotation]


def shifted(cell, offset, rotation):
    return tuple(a + b for a, b in zip(cell, turn(offset, rotation), strict=True))


def surface_assets(cells):
    assets = {
        tuple(2 * c + 1 + step for c, step in zip(cell, steps, strict=True))
        for cell in cells
        for steps in product((-1, 0, 1), repeat=3)
    }

    def touched(asset):
        return product(*({(a - 1) // 2, a // 2} for a in asset))

    return {a for a in assets if any(c[2] >= 0 and c not in cells for c in touched(a))}


def assert_solved(cells, pieces, kit):
    """`pieces` are (name, cell, rotation), and `kit` holds the kit's pieces."""
    by_name, covered = {piece.name: piece for piece in kit}, Counter()
    needed = surface_assets(cells)
    for name, cell, rotation, *_ in pieces:
        marks = by_name[name].marks
        assert all(shifted(cell, mark, rotation) in cells for mark in marks.filled), name
        for mark in marks.empty:
            assert shifted(cell, mark, rotation) not in cells, name
            assert cell[2] + mark[2] >= 0, name
        assert all(cell[2] + mark[2] < 0 for mark in marks.ground), name
        center = [2 * c + 1 for c in cell]
        covers = {shifted(center, cover, rotation) for cover in marks.covers}
        assert covers & needed, name
        covered.update(covers)
    assert max(covered.values(), default=1) == 1
    assert needed <= set(covered)


def random_cell(random, size=6, height=6):
    """Mostly low, as houses are."""
    z = min(random.randrange(height), random.randrange(height))
    return random.randrange(size), random.randrange(size), z


def assert_house_solved(house, kit=None):
    pieces = [(piece.name, piece.cell, piece.rotation) for piece in house.pieces]
    assert_solved(set(house.cells), pieces, kit or CROOKED.pieces)


def is_whole(house):
    """Whether what the edits have left is what a rebuild from nothing shows."""
    before = shown(house)
    house.object.instance_collection = None
    house.refresh()
    return np.array_equal(before, shown(house))


def toggle(house, cell, color=0):
    if cell in house.cells:
        house.remove(cell)
    else:
        house.add(cell, color)
