"""The grid's quality, its speed beside gmsh, and how its time grows.

Run it with `python3 scripts/dev.py bench grid [FOLDER]`. FOLDER holds outlines as JSON files with
"outer" and "holes"; without one, generated coastlines are used.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bpy
import gmsh
import numpy as np
import shapely
import stonewright as sw
from stonewright.geometry.core.noise import fractal

AREA = 400.0  # every outline is scaled to this
EDGE_LENGTH = 0.5
TRIANGLES = 4000
TIMED_OUTLINES = 6
REPEATS = 5


def coastline(seed: int) -> shapely.Polygon:
    turns = np.linspace(0, 2 * np.pi, 20 + 15 * seed, endpoint=False)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    return shapely.Polygon(circle * np.exp(1.5 * fractal(circle, octaves=5, seed=seed))[:, None])


def read_outlines(folder: Path | None) -> dict[str, shapely.Polygon]:
    if folder is None:
        found = {f"coastline {seed}": coastline(seed) for seed in range(12)}
    else:
        files = {path.stem: json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))}
        found = {
            name: shapely.Polygon(data["outer"], data["holes"]) for name, data in files.items()
        }
    return {
        name: shapely.transform(land, lambda xy, land=land: xy * np.sqrt(AREA / land.area))
        for name, land in found.items()
    }


def make_grid(land: shapely.Polygon, edge_length: float) -> "sw.Grid":
    outer, *holes = map(shapely.get_coordinates, shapely.get_rings(land))
    return sw.make_grid(outer, holes=holes, edge_length=edge_length)


def mesh_with_gmsh(land: shapely.Polygon, edge_length: float) -> int:
    """Returns the number of triangles."""
    gmsh.clear()
    geo, loops = gmsh.model.geo, []
    for ring in shapely.get_rings(land):
        tags = [geo.addPoint(x, y, 0, edge_length) for x, y in ring.coords[:-1]]
        loops.append(
            geo.addCurveLoop([geo.addLine(tags[k - 1], tag) for k, tag in enumerate(tags)])
        )
    geo.addPlaneSurface(loops)
    geo.synchronize()
    gmsh.model.mesh.generate(2)
    return len(gmsh.model.mesh.getElementsByType(2)[0])


def measure(land: shapely.Polygon) -> tuple[float, ...]:
    grid = make_grid(land, EDGE_LENGTH)
    corners = grid.vertices[grid.triangles]
    sides = (np.roll(corners, -1, axis=1) - corners) @ [1, 1j] / EDGE_LENGTH
    angle = np.angle(-np.roll(sides, 1, axis=1) / sides, deg=True).min()
    neighbors = np.bincount(grid.triangles.ravel())[~grid.outer]
    covered, land = shapely.coverage_union_all(shapely.polygons(corners)), land.buffer(0)
    overlap = covered.intersection(land).area / covered.union(land).area
    edges = abs(sides).min(), abs(sides).max()
    return angle, *edges, neighbors.min(), neighbors.max(), np.mean(neighbors != 6), overlap


def report_quality(outlines: dict[str, shapely.Polygon]) -> bool:
    columns = np.array([measure(land) for land in outlines.values()]).T
    angle, shortest, longest, fewest, most, irregular, overlap = columns
    print(f"Quality of {len(outlines)} outlines of area {AREA:g}, at edge length {EDGE_LENGTH}")
    return all(
        [
            at_least("smallest angle, degrees", angle.min(), 30),
            at_least("shortest edge, edge lengths", shortest.min(), 0.5),
            at_most("longest edge, edge lengths", longest.max(), 1.8),
            at_least("fewest neighbors", fewest.min(), 5),
            at_most("most neighbors", most.max(), 8),
            at_least("lowest share without 6 neighbors", irregular.min(), 0.05),
            at_least("median overlap", np.median(overlap), 0.98),
            at_least("lowest overlap", overlap.min(), 0.9),
        ]
    )


def report_speed(outlines: dict[str, shapely.Polygon]) -> bool:
    """Times the outlines with the fewest points: gmsh keeps every point, so they favor it."""
    edge = np.sqrt(AREA / TRIANGLES / (np.sqrt(3) / 4))
    valid = [name for name, land in outlines.items() if land.is_valid]
    valid.sort(key=lambda name: shapely.get_num_coordinates(outlines[name]))
    print(f"\n{'Processor time, ms (triangles)':34}{'gmsh':>16}{'Stonewright':>16}{'tenfold':>16}")
    ratios, growths = [], []
    for name in valid[:TIMED_OUTLINES]:
        land = outlines[name]
        timed = median_times(
            lambda land=land: mesh_with_gmsh(land, edge),
            lambda land=land: len(make_grid(land, edge).triangles),
            lambda land=land: len(make_grid(land, edge / np.sqrt(10)).triangles),
        )
        print(f"  {name:32}" + "".join(f"{f'{s * 1e3:.0f} ({n})':>16}" for s, n in timed))
        ratios.append(timed[1][0] / timed[0][0])
        growths.append(timed[2][0] / timed[1][0])
    fast = at_most("highest ratio to gmsh", max(ratios), 3)
    return at_most("highest ratio for tenfold", max(growths), 12) and fast


def median_times(*jobs: Callable[[], int]) -> list[tuple[float, int]]:
    """Each job's seconds and result. They take turns, so that a busy spell slows all alike."""
    seconds, results = [[] for _ in jobs], [0] * len(jobs)
    for _ in range(REPEATS):
        for k, job in enumerate(jobs):
            start = time.process_time()
            results[k] = job()
            seconds[k].append(time.process_time() - start)
    return list(zip(map(statistics.median, seconds), results, strict=True))


def at_least(name: str, value: float, target: float) -> bool:
    return verdict(name, value, f"at least {target}", value >= target)


def at_most(name: str, value: float, target: float) -> bool:
    return verdict(name, value, f"at most {target}", value <= target)


def verdict(name: str, value: float, target: str, met: bool) -> bool:
    print(f"  {name:36}{value:7.3g}   {target}{'' if met else '   MISSED'}")
    return bool(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    outlines = read_outlines(parser.parse_args().folder)
    if not outlines:
        parser.error("the folder has no JSON files")
    gmsh.initialize()
    gmsh.option.setNumber("General.Terminal", 0)
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}, gmsh {gmsh.__version__}\n")
    return 0 if all([report_quality(outlines), report_speed(outlines)]) else 1


if __name__ == "__main__":
    sys.exit(main())
