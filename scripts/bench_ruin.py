"""What Make Ruin costs for a town and a house, beside release 0.1.

Run it with `python3 scripts/dev.py bench ruin [CELLS ...]`. The target is for 10,000 cells, where
the release takes minutes. Times are processor time, with the view layer's update included.
"""

import sys
from collections.abc import Callable
from typing import Any

import bpy
import stonewright as sw
from bench_house import rambling_cells
from bench_town import empty_town, generated_cells
from peers import peak_megabytes, result, timed

TARGET = 0.33  # of the release's time, for a town of 10,000 cells


def cost(make: Callable[[Any], Any], kind: str, cells: Any) -> tuple[float, float, int]:
    """Seconds to make an object of a building with all details, peak megabytes, and faces."""
    building, made = empty_town(len(cells)) if kind == "Town" else sw.House.create(), []
    building.fill(cells)
    bpy.context.view_layer.update()
    took = timed(lambda: made.append(make(building)))
    return took / 1000, peak_megabytes(), len(made[0].data.polygons)


def compare(make: Callable[[Any], Any]) -> None:
    """Print a row for a town and a house of each size on the command line."""
    print(f"Blender {bpy.app.version_string}; in brackets, release 0.1; target {TARGET}\n")
    print("| Building | Cells | Time | Of 0.1's | Peak memory | Faces |\n|---|---|---|---|---|---|")
    for kind in ("Town", "House"):
        for count in [int(each) for each in sys.argv[1:]] or [1_000]:
            cells = result(generated_cells, count) if kind == "Town" else rambling_cells(count)
            took, peak, faces = result(cost, make, kind, cells)
            old = result(cost, make, kind, cells, release=True) or [float("nan")] * 3
            print(
                f"| {kind} | {count:,} | {took:.1f} s ({old[0]:.1f}) | {took / old[0]:.2f} "
                f"| {peak / 1000:.1f} GB ({old[1] / 1000:.1f}) | {faces:,} ({old[2]:,}) |",
                flush=True,
            )


def make_ruin(building: Any) -> Any:
    return sw.make_ruin(building)


if __name__ == "__main__":
    compare(make_ruin)
