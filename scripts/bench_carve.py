"""Carving's speed, memory and sturdiness, beside the Boolean modifier's three solvers.

Run it with `python3 scripts/dev.py bench carve [FOLDER]`. FOLDER holds models (.obj, .stl, .ply,
.glb) for the table of real models. `--only` picks some of the tables.
"""

import argparse
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy

# isort: split
import bmesh
import numpy as np
import stonewright as sw
from bench_fracture import model_columns, print_models
from stonewright.scene.common.compat import FLOAT_SOLVER

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import carve_checks as checks

SOLVERS = {"Float": FLOAT_SOLVER, "Manifold": "MANIFOLD", "Exact": "EXACT"}
BRUSH_RADIUS = 0.1
HITS, SOLVER_HITS, BLOCK_HITS = 31, 11, 100
MODEL_HITS, MODEL_RADIUS = 10, 0.03
MEGABYTE = 1e6

Cutter = Callable[[Any, Any], Any]


def boolean(obj: Any, brush: Any, solver: str) -> None:
    """The quickest way to apply the modifier: no operator, no undo step."""
    modifier = obj.modifiers.new("Cut", "BOOLEAN")
    modifier.object, modifier.solver = brush, solver
    old = obj.data
    new = bpy.data.meshes.new_from_object(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    obj.modifiers.remove(modifier)
    obj.data = new
    bpy.data.meshes.remove(old)


CUTTERS: dict[str, Cutter] = {"Stonewright": sw.carve_brush} | {
    name: partial(boolean, solver=solver) for name, solver in SOLVERS.items()
}


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def timed(cut: Cutter, obj: Any, brush: Any, clock: Callable[[], float]) -> float:
    start = clock()
    cut(obj, brush)
    bpy.context.view_layer.update()
    return (clock() - start) * 1000


def sphere_and_brush(subdivisions: int, weights: bool) -> tuple[Any, Any]:
    new_file()
    obj, brush = checks.ball(subdivisions=subdivisions), checks.ball(radius=BRUSH_RADIUS)
    if weights:
        for name, weight in (("Arm", 0.3), ("Hand", 0.7)):
            obj.vertex_groups.new(name=name).add(range(len(obj.data.vertices)), weight, "REPLACE")
    bpy.context.view_layer.update()
    return obj, brush


def on_the_sphere(count: int) -> Any:
    directions = np.random.default_rng(0).normal(size=(count, 3))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)


def hits_in_a_row(
    cut: Cutter, count: int, clock: Callable[[], float], subdivisions: int, weights: bool = False
) -> list[float]:
    obj, brush = sphere_and_brush(subdivisions, weights)
    times = []
    for brush.location in on_the_sphere(count):
        times.append(timed(cut, obj, brush, clock))
    return times


def in_one_block(clock: Callable[[], float], subdivisions: int, weights: bool = False) -> float:
    """A hit's share of a whole `carving` block, on a mesh that is not in the cache."""

    def cut(obj: Any, brush: Any) -> None:
        with sw.carving(obj):
            for brush.location in on_the_sphere(BLOCK_HITS):
                sw.carve_brush(obj, brush)

    return timed(cut, *sphere_and_brush(subdivisions, weights), clock) / BLOCK_HITS


def two_spheres(cut: Cutter, count: int, clock: Callable[[], float]) -> list[float]:
    new_file()
    brush = checks.ball((0.8, 0.5, 0.3), subdivisions=4)
    return [timed(cut, checks.ball(subdivisions=4), brush, clock) for _ in range(count)]


def speed(clock: Callable[[], float]) -> None:
    spheres: dict[str, Any] = {
        "Two spheres of 1,280": None,
        "20,480 triangles": {"subdivisions": 6},
        "81,920 triangles": {"subdivisions": 7},
        "327,680 triangles": {"subdivisions": 8},
        "81,920 with vertex weights": {"subdivisions": 7, "weights": True},
    }
    print(f"| Target | {' | '.join(SOLVERS)} | First hit | A hit | Ratio | In `carving` | Ratio |")
    print(f"{'|---' * 9}|")
    for name, sphere in spheres.items():
        case = partial(hits_in_a_row, **sphere) if sphere else two_spheres
        ours = case(sw.carve_brush, HITS, clock)
        count = SOLVER_HITS if sphere else HITS
        theirs = [statistics.median(case(CUTTERS[s], count, clock)) for s in SOLVERS]
        hit = statistics.median(ours)
        cells = [*theirs, ours[0] if sphere else hit, hit, min(theirs) / hit]
        if sphere:
            cells += [block := in_one_block(clock, **sphere), min(theirs) / block]
        row = [f"{cell:.1f}" for cell in cells] + [""] * (8 - len(cells))
        print(f"| {name} | {' | '.join(row)} |", flush=True)


def bisect_and_fill(obj: Any, point: Any, normal: Any) -> None:
    """What Mesh > Bisect does with Fill and Clear Outer, without an operator or Edit Mode."""
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    whole = [*mesh.verts, *mesh.edges, *mesh.faces]
    cut = bmesh.ops.bisect_plane(
        mesh, geom=whole, plane_co=point, plane_no=normal, clear_outer=True
    )
    rim = [each for each in cut["geom_cut"] if isinstance(each, bmesh.types.BMEdge)]
    bmesh.ops.triangle_fill(mesh, edges=rim, normal=normal, use_dissolve=True)
    mesh.to_mesh(obj.data)
    mesh.free()


def slicing(clock: Callable[[], float]) -> None:
    """One plane through a mesh that is not in the cache. Blender keeps only one side."""
    times = []
    for cut in (sw.slice_plane, bisect_and_fill):
        obj, _ = sphere_and_brush(9, weights=False)
        count = len(obj.data.polygons)
        times.append(
            timed(lambda obj, _, cut=cut: cut(obj, (0, 0, 0.1), (0.1, 0.2, 1)), obj, None, clock)
        )
    print("| Slice | Stonewright | Bisect and fill | Ratio |\n|---|---|---|---|")
    print(f"| {count:,} triangles | {times[0]:.0f} | {times[1]:.0f} | {times[1] / times[0]:.1f} |")


def slivers() -> None:
    """The triangles that blows on one spot leave, each turned anew, beside manifold3d's."""
    print("| 200 blows on one spot | Stonewright | manifold3d |\n|---|---|---|")
    for name, make in (("A cube", partial(checks.add, "cube")), ("A sphere", checks.ball)):
        new_file()
        obj, brush, random = make(), checks.ball((0, 0, 1), 0.25, 2), np.random.default_rng(0)
        expected = checks.oracle(obj)
        for brush.rotation_euler in random.uniform(0, 6, (200, 3)):
            for gone in (brush, *sw.carve_brush(obj, brush).pieces):
                expected -= checks.oracle(gone)
        print(f"| {name} | {len(checks.triangles(obj)[1]):,} | {expected.num_tri():,} |")


def endurance() -> None:
    """Many hits, also on earlier cuts: volume against manifold3d, memory, and the last resort."""
    new_file()
    obj, brush = checks.ball(subdivisions=7), checks.ball(radius=BRUSH_RADIUS)
    expected, random, solved = checks.oracle(obj), np.random.default_rng(0), 0
    tracemalloc.start()
    print("| Hits | triangles | kept between hits, MB | peak, MB |\n|---|---|---|---|")
    for hit in range(1, 1001):
        brush.location = obj.data.vertices[random.integers(len(obj.data.vertices))].co
        brush.rotation_euler = random.uniform(0, 6, 3)
        cut = sw.carve_brush(obj, brush)
        solved += cut.used_solver
        for gone in (brush, *cut.pieces):
            expected -= checks.oracle(gone)
        if hit in (1, 10, 100, 500, 1000):
            kept, peak = np.divide(tracemalloc.get_traced_memory(), MEGABYTE)
            print(f"| {hit} | {len(obj.data.polygons):,} | {kept:.0f} | {peak:.0f} |")
            tracemalloc.reset_peak()
    tracemalloc.stop()
    error = abs(checks.volume(obj) / expected.volume() - 1)
    print(f"\nClosed: {checks.is_closed(obj)}. Volume off manifold3d's by {error:.1e}.")
    print(f"Blender's solver ran on {solved} of 1000 hits.")


def verdict(path: Path, cut: Cutter, clock: Callable[[], float]) -> str:
    new_file()
    obj = checks.import_model(path)
    points, _ = checks.triangles(obj)
    radius = MODEL_RADIUS * np.ptp(points, axis=0).max()
    places = np.array(checks.landing_places(obj, MODEL_HITS, radius))
    holes, brush, times = checks.open_length(obj), checks.ball(radius=radius), []
    for place in places:
        brush.location = place
        times.append(timed(cut, obj, brush, clock))
    parts = [o for o in bpy.data.objects if o.type == "MESH" and o != brush and o.data.polygons]
    if obj not in parts:
        return "erased it"
    skins = [checks.surface(part) for part in parts]

    def distance(point: Any) -> float:
        return min(skin.find_nearest(point)[3] for skin in skins)

    clear = np.linalg.norm(points[:, None] - places, axis=2).min(axis=1) > 1.01 * radius
    clear &= np.isin(np.arange(len(points)), checks.triangles(checks.import_model(path))[1])
    if missed := sum(distance(place) < 0.9 * radius for place in places):
        return f"missed {missed}"
    if any(distance(point) > 0.01 * radius for point in points[clear]):
        return "lost faces"
    if checks.open_length(*parts) > holes + 1e-3 * radius:
        return "new holes"
    return f"**right**, {statistics.median(times):.0f} ms"


def models(folder: Path, addon: Path | None, clock: Callable[[], float]) -> None:
    columns = {name: partial(verdict, cut=cut, clock=clock) for name, cut in CUTTERS.items()}
    print_models(folder, {**columns, **model_columns(addon, clock)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--only", nargs="+", choices=("speed", "slice", "slivers", "endurance", "models")
    )
    parser.add_argument("--cell-fracture", type=Path, metavar="ADDON", help="see bench_fracture.py")
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    print(f"Blender {bpy.app.version_string}, times in ms\n")
    tables = {"speed": partial(speed, clock), "slice": partial(slicing, clock)}
    tables |= {"slivers": slivers, "endurance": endurance}
    if options.folder:
        tables["models"] = partial(models, options.folder, options.cell_fracture, clock)
    for name, table in tables.items():
        if name in (options.only or tables):
            table()
            print()


if __name__ == "__main__":
    main()
