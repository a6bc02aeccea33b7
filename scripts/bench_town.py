"""What a click and a fill cost in small and large towns, beside a Manifold Boolean.

Run it with `python3 scripts/dev.py bench town`. Times are processor time, with all details on and
the view layer's update included.
"""

import tracemalloc
from collections.abc import Iterator
from itertools import islice
from statistics import median

import bpy
import numpy as np
import stonewright as sw
from peers import timed

CLICKS = 300
CELLS_PER_SQUARE_METER = 0.15  # of a generated town, a little under


def planned_town(count: int) -> tuple[sw.Town, dict[tuple[int, int], int]]:
    """An empty town in a scene of its own, and the `count` generated cells nearest its middle."""
    bpy.context.window.scene = bpy.data.scenes.new(f"{count} cells")
    half = (count / CELLS_PER_SQUARE_METER) ** 0.5 / 2 + 12
    town = sw.Town.create(sw.make_grid(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half))
    town.generate(density=0.7)
    cells, reach = town.cells, np.abs(town.grid.vertices).max(axis=1)
    town.clear(cells)
    nearest = sorted(cells, key=lambda cell: (reach[cell[0]], cell))[:count]
    assert len(nearest) == count
    return town, {cell: cells[cell] for cell in nearest}


def clicks(count: int) -> Iterator[float]:
    """Adds a cell on top of a column and takes it off again, at places all over a town."""
    town, cells = planned_town(count)
    town.fill(cells)
    scene = bpy.context.scene
    tops = [(vertex, layer + 1) for vertex, layer in cells if (vertex, layer + 1) not in cells]
    for index in np.random.default_rng(0).integers(len(tops), size=CLICKS):
        for click in (town.add, town.remove):
            bpy.context.window.scene = scene
            bpy.context.view_layer.update()
            yield timed(lambda: click(tops[index]))  # noqa: B023


def booleans() -> Iterator[float]:
    """A brush of 320 triangles out of a sphere of 20,480."""
    scene = bpy.context.window.scene = bpy.data.scenes.new("Boolean")
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, radius=0.1)
    brush = bpy.context.object
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6)
    modifier = bpy.context.object.modifiers.new("Cut", "BOOLEAN")
    modifier.solver, modifier.object = "MANIFOLD", brush
    for place in np.random.default_rng(0).normal(size=(CLICKS, 3)):
        bpy.context.window.scene = scene
        bpy.context.view_layer.update()
        yield timed(lambda: setattr(brush, "location", place / np.linalg.norm(place)))  # noqa: B023


def fill_cost(count: int) -> tuple[float, float, int]:
    """Milliseconds, the peak of Python's and numpy's memory in megabytes, and triangles."""
    town, cells = planned_town(count)
    took = timed(lambda: town.fill(cells))
    meshes = [chunk.data for chunk in town.object.instance_collection.objects]
    triangles = sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes)
    town.clear(cells)
    tracemalloc.start()
    town.fill(cells)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return took, peak, triangles


def main() -> None:
    sw.register()
    print(f"Blender {bpy.app.version_string}")
    # In turns, so that a busy machine slows all three alike.
    rounds = list(islice(zip(clicks(500), clicks(10_000), booleans(), strict=False), CLICKS))
    small, large, boolean = (median(column) for column in zip(*rounds, strict=True))
    print(f"Click in 500 cells      {small:7.1f} ms")
    print(f"Click in 10,000 cells   {large:7.1f} ms   {large / small:.2f} of 500 (target 1.5)")
    print(f"Manifold Boolean        {boolean:7.1f} ms   click is {large / boolean:.2f} (target 1)")
    for count in (1_000, 10_000):
        took, peak, triangles = fill_cost(count)
        print(
            f"Fill of {count:6,} cells    {took:7.0f} ms   {peak:4.0f} MB   "
            f"{triangles / count:.0f} triangles a cell"
        )


if __name__ == "__main__":
    main()
