"""What a click, a fill and the wobble slider cost in a house, beside release 0.1.

Run it with `python3 scripts/dev.py bench house`; `--help` lists its options. Times are processor
time unless their row says otherwise, with the view layer's update included.
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, islice, zip_longest
from math import isqrt
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import bpy
import numpy as np
import peers
import stonewright as sw
from peers import timed, waited

Cell = tuple[int, int, int]

WING, STOREYS = 3, (4, 10)  # a wing's width in cells, and its lowest and highest height
LANES = 0.2  # the share of the wings that are left out
PLACES = 60  # at which a cell is added and taken off again
SOLID = 100, 100, 25  # a block with the most cells that a house may have
PEER_CELLS = 10_000  # at which release 0.1 is measured
CLICKS = "Click, by the clock", "Click"
CLICK_TARGET, GROWTH_TARGET = 0.6, 1.5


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


def steps(total: int, path: str, has_ripples: bool) -> Iterator[tuple[str, float]]:
    """The name and milliseconds of each step in the life of a house, which is saved at the end."""
    house, cells = sw.House.create(), rambling_cells(total)
    yield "Fill", timed(partial(house.fill, cells))
    tops = [(x, y, z + 1) for x, y, z in cells if (x, y, z + 1) not in cells]
    for index in np.random.default_rng(0).integers(len(tops), size=PLACES):
        eye = house.cell_centers([tops[index]])[0] + (20, 30, 40)
        for click in (house.add, house.remove):
            yield "Hover", timed(partial(house.raycast, eye, (-2, -3, -4)))
            yield from zip(CLICKS, waited(partial(click, tops[index])), strict=True)
    yield "Wobble slider", timed(partial(setattr, house.settings, "wobble", 0.6))
    bpy.ops.wm.save_as_mainfile(filepath=path, compress=False)
    if has_ripples:
        yield from zip(("Ripple's first frame", "Its later frames"), ripple(house), strict=True)


def first_click(path: str) -> float:
    """The first click of a run of Blender, which also compiles the kit."""
    bpy.ops.wm.open_mainfile(filepath=path)
    bpy.context.view_layer.update()
    return timed(partial(sw.House(bpy.data.objects["House"]).add, (0, 0, STOREYS[1])))


def ripple(house: sw.House) -> tuple[float, float]:
    """The first frame of a ring from the last cell, and the median of the others."""
    from stonewright.scene.building import ripples  # which the release keeps elsewhere

    (center,) = house.cell_centers([list(house.cells)[-1]])
    rings = [ripples.Ring(center, age) for age in np.linspace(0.05, 0.95, 10).tolist()]
    ripples.show(house, rings[:1])  # The first in a file also makes the node group.
    timed(ripples.remove_all)
    first, *others = (timed(partial(ripples.show, house, [ring])) for ring in rings)
    ripples.remove_all()
    return first, median(others)


def measure(houses: list[tuple[int, bool]], folder: Path) -> dict[str, list[float]]:
    """Each step's median in each house, given by its cells and whether release 0.1 builds it."""
    paths = [str(folder / f"{index}.blend") for index in range(len(houses))]
    runs = [
        peers.rows(steps, total, path, not release, release=release)
        for (total, release), path in zip(houses, paths, strict=True)
    ]
    times: dict[str, list[list[float]]] = {}
    for row in zip_longest(*runs):  # in turns, so that a busy machine slows all alike
        for column, (step, took) in enumerate(filter(None, row)):
            times.setdefault(step, [[] for _ in filter(None, row)])[column].append(took)
    times["First click after opening"] = [
        [peers.result(first_click, path, release=release)]
        for (_, release), path in zip(houses, paths, strict=True)
    ]
    return {step: list(map(median, columns)) for step, columns in times.items()}


def at_limit(share: float, is_solid: bool) -> Iterator[tuple[str, float, float]]:
    """Each step's seconds and the peak in gigabytes. Lone rooms have the most faces for a side."""
    from stonewright.scene.house.limits import MAX_OPEN_SIDES  # which the release lacks

    house, total = sw.House.create(), int(MAX_OPEN_SIDES * share) // 5
    cells = [(2 * x, 2 * y, 0) for x, y in islice(np.ndindex(total, isqrt(total)), total)]
    if is_solid:
        cells = [(x, y, z) for x, y, z in np.ndindex(SOLID[0], SOLID[1], int(SOLID[2] * share))]
    kind = "cells in a block" if is_solid else "lone rooms"
    for step, action in (
        (f"Fill of {len(cells):,} {kind}", partial(house.fill, cells)),
        ("Wobble slider", partial(setattr, house.settings, "wobble", 1)),
        ("Reroll", house.reroll),
    ):
        yield step, timed(action) / 1000, peers.peak_megabytes() / 1000


def print_table(heading: list[str], rows: Iterable[list[str]]) -> None:
    for row in chain([heading, ["---"] * len(heading)], rows):
        print("|", " | ".join(row), "|", flush=True)


def compare(sizes: list[int]) -> None:
    totals = sorted({*sizes, PEER_CELLS})
    with TemporaryDirectory() as folder:
        times = measure([*((total, False) for total in totals), (PEER_CELLS, True)], Path(folder))
    ratios = {
        step: row[totals.index(PEER_CELLS)] / row[-1]
        for step, row in times.items()
        if len(row) > len(totals)
    }
    print_table(
        ["Milliseconds", *(f"{total:,} cells" for total in totals), "0.1 at 10,000", "Ratio"],
        (
            [step, *(f"{took:,.0f}" for took in row)]
            + ([f"{ratios[step]:.2f}"] if step in ratios else ["", ""])
            for step, row in times.items()
        ),
    )
    for step in CLICKS:
        print(
            f"\n{step}: {ratios[step]:.2f} of release 0.1's (target {CLICK_TARGET}). "
            f"In {totals[-1]:,} cells, {times[step][-2] / times[step][0]:.2f} of {totals[0]:,} "
            f"(target {GROWTH_TARGET})."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, nargs="+", default=[500], help="besides 10,000")
    parser.add_argument(
        "--limit", type=float, nargs="?", const=1, help="try this share of the limits"
    )
    options = parser.parse_args()
    print(f"Blender {bpy.app.version_string}\n")
    if options.limit:
        rows = chain(*(peers.rows(at_limit, options.limit, is_solid) for is_solid in (False, True)))
        print_table(
            ["Step", "Time", "Peak memory"],
            ([step, f"{took:.0f} s", f"{peak:.1f} GB"] for step, took, peak in rows),
        )
    else:
        compare(options.cells)


if __name__ == "__main__":
    main()
