"""A street of wobbly houses on a quay. Only the cells are given; the solver picks every piece."""

from math import radians

import numpy as np

from ..geometry.core.steps import Steps, stepwise
from ..scene.grid.api import make_grid
from ..scene.house.api import House
from ..scene.town.api import Town
from .rendering import add_camera, add_daylight, paving_height

# Each house as it is seen from the street, with its back row of cells to the right of the bar.
# A digit is a cell's wall color.
STREET = """
    ...|...   ....|....   .6..|....   ...|...   ...|...
    ...|...   ....|....   .9..|....   ...|...   ...|...
    ...|...   ...2|....   .6..|....   ...|...   5..|...
    .0.|...   4..9|....   777.|77..   ..1|...   9..|...
    .9.|...   4..2|....   7777|77..   .11|.11   55.|...
    00.|.0.   4444|....   .6..|.6..   311|.11   522|.2.
    .00|.00   4..2|4...   .9..|....   .9.|.9.   5..|5..
    .9.|.9.   4..2|4..2   .6..|.6..   .1.|.1.   9..|9..
"""
HOUSES = [" ".join(rows) for rows in zip(*map(str.split, STREET.strip().splitlines()), strict=True)]
LANE = 1.4  # cells between two houses
SHORE = (48.0, 12.0)  # the quay's half length and half width
BEND = 75.0  # the radius of the street's curve
SETBACK = 1.0  # from the street's houses to the middle of the quay


@stepwise
def build() -> Steps[None]:
    height = paving_height(_quay())
    plans = [cells_of(drawing) for drawing in HOUSES]
    widths = np.array([max(x for x, _, _ in cells) + 1 for cells in plans])
    middles = np.cumsum(widths + LANE) - (widths + LANE) / 2 - (widths + LANE).sum() / 2
    in_view = []
    for seed, (cells, middle, width) in enumerate(zip(plans, middles, widths, strict=True)):
        yield (seed + 1) / (len(plans) + 2)
        house = House.create(wobble=0.62, seed=seed + 1)
        house.fill({(x - width // 2, y, z): color for (x, y, z), color in cells.items()})
        _stand(house, (middle - width % 2 / 2) * house.cell_size, height)
        centers = house.cell_centers(house.cells) + np.array(house.object.location)
        in_view += [centers + reach for reach in ((-4, -8, -3), (4, -8, -3), (0, 0, 7))]
    add_daylight(sun_bearing=radians(-35))
    add_camera(np.concatenate(in_view), bearing=radians(8), tilt=radians(2), lens=40, margin=1)


def cells_of(drawing: str) -> dict[tuple[int, int, int], int]:
    return {
        (x, y, z): int(mark)
        for z, storey in enumerate(reversed(drawing.split()))
        for y, row in enumerate(storey.split("|"))
        for x, mark in enumerate(row)
        if mark != "."
    }


def _stand(house: House, along: float, height: float) -> None:
    angle = along / BEND
    house.object.location = BEND * np.sin(angle), BEND * (np.cos(angle) - 1), height
    house.object.rotation_euler.z = -angle


def _quay() -> Town:
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    x, y = (np.sign(way) * np.abs(way) ** 0.6 for way in (np.cos(angles), np.sin(angles)))
    x, y = x * SHORE[0], y * SHORE[1]
    grid = make_grid(np.column_stack([x, y + SETBACK - x**2 / BEND / 2]), seed=2)
    quay = Town.create(grid, name="Quay", seed=2)
    quay.settings.water = "SEA"
    quay.fill([(vertex, 0) for vertex in np.flatnonzero(~grid.outer).tolist()])
    return quay
