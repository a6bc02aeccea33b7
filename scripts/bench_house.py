"""What a click and a fill cost in small and large houses, beside a Manifold Boolean.

Run it with `python3 scripts/dev.py bench house`. Times are processor time, with the view layer's
update included.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from statistics import median

import bpy
import numpy as np
import stonewright as sw
from bench_town import CLICKS, booleans, timed
from stonewright.scene.building import ripples

Cell = tuple[int, int, int]

WING, STOREYS = 3, (4, 10)  # a wing's width in cells, and its lowest and highest height
LANES = 0.2  # the share of the wings that are left out


def rambling_cells(total: int) -> dict[Cell, int]:
    """Wings of random height side by side, spreading from a corner."""
    random, cells = np.random.default_rng(0), {}
    for ring in count():
        for i, j in [*((ring, k) for k in range(ring + 1)), *((k, ring) for k in range(ring))]:
            height = random.integers(*STOREYS, endpoint=True) * (random.random() > LANES)
            for x, y, z in np.ndindex(WING, WING, height):
                cells[i * WING + x, j * WING + y, z] = (i + 3 * j) % 10
        if len(cells) >= total:
            return dict(islice(cells.items(), total))
    raise AssertionError


def new_house(total: int) -> sw.House:
    bpy.context.window.scene = bpy.data.scenes.new(f"{total} cells")
    return sw.House.create()


def clicks(total: int) -> Iterator[tuple[float, float]]:
    """Adds a cell on a roof and takes it off again. Also times the ray that finds the place."""
    house, cells = new_house(total), rambling_cells(total)
    house.fill(cells)
    scene = bpy.context.scene
    tops = [(x, y, z + 1) for x, y, z in cells if (x, y, z + 1) not in cells]
    for index in np.random.default_rng(0).integers(len(tops), size=CLICKS):
        eye = house.cell_centers([tops[index]])[0] + (20, 30, 40)
        for click in (house.add, house.remove):
            bpy.context.window.scene = scene
            bpy.context.view_layer.update()
            hover = timed(lambda: house.raycast(eye, (-2, -3, -4)))  # noqa: B023
            yield timed(lambda: click(tops[index])), hover  # noqa: B023


def ripple(house: sw.House) -> tuple[float, float]:
    """The first frame of a ring from the last cell, and the median of the others."""
    (center,) = house.cell_centers([list(house.cells)[-1]])
    rings = [ripples.Ring(center, age) for age in np.linspace(0.05, 0.95, 10).tolist()]
    ripples.show(house, rings[:1])  # The first in a file also makes the node group.
    timed(ripples.remove_all)
    first, *others = (timed(partial(ripples.show, house, [ring])) for ring in rings)
    ripples.remove_all()
    return first, median(others)


def main() -> None:
    sw.register()
    print(f"Blender {bpy.app.version_string}")
    # In turns, so that a busy machine slows all three alike.
    rounds = zip(clicks(500), clicks(10_000), booleans(), strict=False)
    rows = [(*small, *large, boolean) for small, large, boolean in islice(rounds, CLICKS)]
    small, small_ray, large, large_ray, boolean = map(median, zip(*rows, strict=True))
    print(f"Click in 500 cells      {small:7.1f} ms")
    print(f"Click in 10,000 cells   {large:7.1f} ms   {large / small:.2f} of 500 (target 1.5)")
    print(f"Manifold Boolean        {boolean:7.1f} ms   click is {large / boolean:.2f} (target 1)")
    print(f"Hover                   {small_ray:7.1f} ms and {large_ray:.1f} ms")
    for total in (1_000, 10_000):
        house, cells = new_house(total), rambling_cells(total)
        fill = timed(lambda: house.fill(cells))  # noqa: B023
        slide = timed(lambda: setattr(house.settings, "wobble", 0.6))  # noqa: B023
        chunks = len(house.object.instance_collection.objects)
        print(
            f"Fill of {total:6,} cells    {fill:7.0f} ms   wobble {slide:.0f} ms   {chunks} chunks"
        )
        print("  a ripple's first frame {:.0f} ms, then {:.0f} ms".format(*ripple(house)))


if __name__ == "__main__":
    main()
