"""A noise terrain against a per-vertex loop, its growth, and what trees, cliffs and strokes cost.

python3 scripts/dev.py bench terrain
"""

import ctypes
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

import bpy  # isort: skip  (first: bpy provides mathutils)
import numpy as np
import stonewright as sw
from mathutils import noise
from stonewright.geometry.terrain.strokes import LandBrush, LandStroke
from stonewright.scene.common.chunks import Chunks
from stonewright.scene.common.meshes import triangle_count
from stonewright.scene.terrain.previews import preview_of

SIDE = 512
OCTAVES = 7  # as many as a terrain has by default
TREES = 10_000
REPEATS = 3


class Mallinfo(ctypes.Structure):
    _fields_ = [(f"field{index}", ctypes.c_size_t) for index in range(10)]


def memory_in_use() -> float:
    """Bytes that the C library has handed out, which covers Blender and numpy. Needs glibc."""
    try:
        report = ctypes.CDLL(None).mallinfo2
    except (AttributeError, OSError, TypeError):
        return float("nan")
    report.restype = Mallinfo
    counts = report()
    return counts.field4 + counts.field7


def milliseconds(action: Callable[[], object]) -> float:
    start = time.thread_time()
    action()
    return 1000 * (time.thread_time() - start)


def best_in_a_new_file(action: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        bpy.ops.wm.read_homefile(use_empty=True)
        times.append(milliseconds(action))
    return min(times)


def looped_vertices() -> list[tuple[float, float, float]]:
    return [
        (x, y, 80 * noise.fractal((x / 140, y / 140, 0), 1, 2, OCTAVES))
        for y in range(SIDE + 1)
        for x in range(SIDE + 1)
    ]


def looped_terrain() -> None:
    firsts = (y * (SIDE + 1) + x for y in range(SIDE) for x in range(SIDE))
    faces = [(first, first + 1, first + SIDE + 2, first + SIDE + 1) for first in firsts]
    bpy.data.meshes.new("Looped").from_pydata(looped_vertices(), [], faces)


def against_the_loop() -> None:
    create = partial(sw.Terrain.create, resolution=SIDE)
    ours, again = best_in_a_new_file(create), min(milliseconds(create) for _ in range(REPEATS))
    print(f"{SIDE} by {SIDE}: {ours:.0f} ms; {again:.0f} ms once the file has its material")
    for name, peer in (("with from_pydata", looped_terrain), ("with no mesh", looped_vertices)):
        theirs = best_in_a_new_file(peer)
        ratios = f"{theirs / ours:.1f} and {theirs / again:.1f} times ours"
        print(f"  loop {name}: {theirs:.0f} ms, {ratios}")


def growth() -> None:
    print("resolution      ms  ns/vertex  bytes/vertex kept  passing  road ms")
    for side in (256, 512, 1024, 2048):
        create, vertices = partial(sw.Terrain.create, resolution=side), (side + 1) ** 2
        taken = best_in_a_new_file(create, 2)
        sw.Terrain.create(resolution=2)  # so that no larger ground stays cached
        before = memory_in_use()
        tracemalloc.start()
        terrain = create()
        passing = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        kept, road = memory_in_use() - before, milliseconds(terrain.set_road)
        print(
            f"{side:10} {taken:7.0f} {1e6 * taken / vertices:10.0f} {kept / vertices:18.0f} "
            f"{passing / vertices:8.0f} {road:8.0f}"
        )


def trees() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    terrain = sw.Terrain.create(size=1200, height=150)
    terrain.plant_trees(100)
    bpy.context.view_layer.update()
    before = memory_in_use()
    taken = milliseconds(partial(terrain.plant_trees, TREES + 100))
    bpy.context.view_layer.update()
    added = terrain.tree_count - 100
    each = (memory_in_use() - before) / added
    print(f"{added:,} more trees: {taken:.0f} ms, {each:.0f} bytes each, evaluated")


def cliffs() -> None:
    print("resolution  plain ms  first erosion  eroded before  with relief  triangles")
    for side in (256, 512, 1024):
        bpy.ops.wm.read_homefile(use_empty=True)
        terrain = sw.add_terrain(resolution=side)
        terrain.refresh()  # The first rebuild also fills the caches.
        steps = ({}, {"erosion": 0.6}, {}, {"relief": True})
        times = [milliseconds(partial(terrain.change, **settings)) for settings in steps]
        print(f"{side:10}", *(f"{each:12.0f}" for each in times), f"{rock_triangles(terrain):12,}")
    for size, height in ((800, 400), (1e6, 1e6)):
        terrain = sw.Terrain.create(size=size, height=height, ranges=12, contrast=0)
        taken = milliseconds(partial(terrain.change, relief=True))
        print(f"All cliffs, {size:,.0f} m: {taken:.0f} ms, {rock_triangles(terrain):,} triangles")


def rock_triangles(terrain: sw.Terrain) -> int:
    return triangle_count(Chunks(terrain.object).mesh("cliffs"))


def dabs() -> None:
    print("resolution  radius in quads  dab ms  of which writing  rebuild ms")
    for side, quads in ((SIDE, 16), (SIDE, 36), (SIDE, 128), (256, 36), (1024, 36), (2048, 36)):
        bpy.ops.wm.read_homefile(use_empty=True)
        terrain = sw.Terrain.create(resolution=side)
        seeds = (partial(terrain.change, seed=seed) for seed in range(1, 1 + REPEATS))
        rebuild, radius = min(map(milliseconds, seeds)), quads * terrain.size / side
        brushes = list(LandBrush)[: LandBrush.PAINT + 1]
        dab, writing = max(dab_and_writing(terrain, brush, radius) for brush in brushes)
        print(f"{side:10} {quads:16} {dab:7.1f} {writing:17.1f} {rebuild:11.0f}")


def dab_and_writing(terrain: sw.Terrain, brush: LandBrush, radius: float) -> tuple[float, float]:
    """The median milliseconds of a dab, and of writing the mesh's arrays alone."""
    points = np.array([(step * radius / 10, 0, 1) for step in range(12)])
    preview = preview_of(terrain, LandStroke(brush, radius, 1, points[:1]))
    dab = median(milliseconds(partial(preview.extend, point)) for point in points[1:])
    writing = median(milliseconds(preview.write) for _ in points)
    preview.roll_back()
    return dab, writing


def many_strokes() -> None:
    print("strokes  one more ms  a new seed ms")
    for count in (0, 1000, 5000):
        bpy.ops.wm.read_homefile(use_empty=True)
        terrain, random = sw.Terrain.create(resolution=SIDE), np.random.default_rng(0)
        table = terrain.settings.strokes.read()
        for number in range(count):
            xy = random.uniform(-220, 220, 2) + random.normal(0, 2, (20, 2)).cumsum(axis=0)
            points = np.column_stack([xy, np.ones(len(xy))])
            table = table.plus(LandStroke(LandBrush(number % 4), 20, 1, points), terrain.size)
        terrain.settings.strokes.write(table)
        again = milliseconds(partial(terrain.change, seed=1))
        more = milliseconds(partial(terrain.sculpt, [(0, 0), (40, 0)], radius=20, amount=1))
        print(f"{count:7} {more:12.0f} {again:14.0f}")


def main() -> None:
    sw.register()
    print(f"Blender {bpy.app.version_string}, processor time of the main thread")
    against_the_loop()
    growth()
    trees()
    cliffs()
    dabs()
    many_strokes()


if __name__ == "__main__":
    main()
