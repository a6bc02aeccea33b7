"""What it costs to fill, save, open and click a town, beside release 0.1.

Run it with `python3 scripts/dev.py bench town`. Each town has processes of its own, under a cap of
8 GB. All details are on, and the view layer's update is included. A click is timed by the clock, so
keep the machine idle; the other times are processor time.
"""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy
import numpy as np
import stonewright as sw
from peers import peak_megabytes, result, rows, timed, waited

PLACES = 100  # each is clicked twice
SMALL, USUAL = 500, 10_000
CELLS_PER_SQUARE_METER = 0.15  # of a generated town, a little under

CellColors = dict[tuple[int, int], int]


class Cost(NamedTuple):
    """Times in milliseconds, and sizes in megabytes."""

    fill: float
    peak: float
    size: float
    opening: float
    first_click: float
    click: float
    click_on_all_cores: float


def empty_town(count: int) -> sw.Town:
    """A town in an empty file, with room for some generated cells."""
    bpy.ops.wm.read_homefile(use_empty=True)
    half = (count / CELLS_PER_SQUARE_METER) ** 0.5 / 2 + 12
    return sw.Town.create(sw.make_grid(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half))


def generated_town(count: int) -> sw.Town:
    """A town of the generated cells that are nearest its middle."""
    town = empty_town(count)
    town.generate(density=0.7)
    reach = np.abs(town.grid.vertices).max(axis=1)
    town.clear(sorted(town.cells, key=lambda cell: (reach[cell[0]], cell))[count:])
    assert len(town.cells) == count
    return town


def generated_cells(count: int) -> CellColors:
    return dict(generated_town(count).cells)


def fill_and_save(cells: CellColors, path: Path) -> tuple[float, float, float]:
    took, peak = timed(partial(empty_town(len(cells)).fill, cells)), peak_megabytes()
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
    return took, peak, path.stat().st_size / 1e6


def open_and_click(cells: CellColors, path: Path) -> Iterator[tuple[float, float]]:
    """The time to open a town, and then to add and remove a cell on columns all over it."""
    yield waited(partial(bpy.ops.wm.open_mainfile, filepath=str(path)))
    town = sw.Town(bpy.data.objects["Town"])
    tops = [(vertex, layer + 1) for vertex, layer in cells if (vertex, layer + 1) not in cells]
    for index in np.random.default_rng(0).integers(len(tops), size=PLACES):
        for click in (town.add, town.remove):
            yield waited(partial(click, tops[index]))


def hill_click(count: int) -> tuple[int, float]:
    """The cells of a walled hill town on a grid for `count`, and the time of a click in it."""
    town = empty_town(count)
    town.generate(hill=4, walls=True)
    cells = town.cells
    tops = [(vertex, layer + 1) for vertex, layer in cells if (vertex, layer + 1) not in cells]
    places = np.random.default_rng(0).integers(len(tops), size=PLACES)
    clicks = (partial(click, tops[index]) for index in places for click in (town.add, town.remove))
    return len(cells), float(np.median([waited(each)[0] for each in clicks]))


def measure(counts: list[int], folder: Path) -> dict[tuple[int, bool], Cost]:
    """The cost of each count, and of the usual one in the release."""
    fills, clicks = {}, []
    for count in counts:
        cells = result(generated_cells, count)
        for release in (False, True) if count == USUAL else (False,):
            path = folder / f"{count}-{release}.blend"
            fills[count, release] = result(fill_and_save, cells, path, release=release)
            clicks.append(rows(open_and_click, cells, path, release=release))
    columns = zip(*zip(*clicks, strict=True), strict=True)  # in turns, so that all are slowed alike
    return {
        key: Cost(*fill, times[0][1], times[1][0], *np.median(times[2:], axis=0))
        for (key, fill), times in zip(fills.items(), columns, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, nargs="*", default=[100_000], help="of large towns")
    large = parser.parse_args().cells
    with tempfile.TemporaryDirectory() as folder:
        costs = measure([SMALL, USUAL, *large], Path(folder))
    print(f"Blender {bpy.app.version_string}\n")
    print("| Cells | Click | First click | `fill` | Peak memory | `.blend` | Opening |")
    print("|---" * 7 + "|")
    for (count, release), cost in costs.items():
        print(
            f"| {count:,}{' in release 0.1' * release} | {cost.click:.0f} ms "
            f"| {cost.first_click:.0f} ms | {cost.fill / 1000:.1f} s | {cost.peak / 1000:.1f} GB "
            f"| {cost.size:.1f} MB | {cost.opening / 1000:.1f} s |"
        )
    ours, theirs = costs[USUAL, False], costs[USUAL, True]
    print(f"\nA click is {ours.click / theirs.click:.2f} of the release's (target 0.6)")
    used = ours.click_on_all_cores / theirs.click_on_all_cores
    print(f"It takes {used:.2f} of the release's processor time")
    print(f"The file is {ours.size / theirs.size:.2f} of the release's (target 0.4)")
    cells, click = result(hill_click, USUAL)
    print(f"A click in a hill town of {cells:,} cells takes {click:.0f} ms")
    for count in large:
        ratio = costs[count, False].click / costs[SMALL, False].click
        print(f"A click in {count:,} cells is {ratio:.2f} of one in {SMALL} (target 1.5)")


if __name__ == "__main__":
    main()
