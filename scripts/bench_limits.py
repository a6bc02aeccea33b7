"""Each limit that the manual states, at its top, in a process of its own under a cap on memory.

python3 scripts/dev.py bench limits [WORD]...

It takes a quarter of an hour. With words, only the trials that have one in their name are run.
"""

import json
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from bench_boss import any_spot
from bench_town import empty_town, generated_town
from peers import peak_megabytes, result, timed
from stonewright.geometry.core.jobs import Job
from stonewright.geometry.terrain.paths.path import DrawnPath
from stonewright.scene.common.meshes import write_polygons

Action = Callable[[], object]
TRIALS: dict[str, Callable[[Path], Action]] = {}  # Each sets up, and gives what is measured.


def trial(name: str) -> Callable[[Callable[[Path], Action]], None]:
    return lambda set_up: TRIALS.__setitem__(name, set_up)


def ring(count: int, radius: float, center: complex = 0, waves: int = 0) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    points = center + radius * (1 + 0.1 * np.sin(waves * angles)) * np.exp(1j * angles)
    return np.column_stack([points.real, points.imag])


def places(side: int, spacing: float) -> list[complex]:
    steps = (np.arange(side) - (side - 1) / 2) * spacing
    return [complex(x, y) for x in steps for y in steps]


def svg(folder: Path, body: str) -> Path:
    path = folder / "land.svg"
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-500 -500 1000 1000">'
    path.write_text(f"{head}{body}</svg>")
    return path


def geojson(folder: Path, rings: list[np.ndarray], padding: int = 0) -> Path:
    path, degrees = folder / "land.geojson", [each / 111_000 + (9, 1) for each in rings]
    shapes = [{"type": "Polygon", "coordinates": [[*d.tolist(), d[0].tolist()]]} for d in degrees]
    features = [{"type": "Feature", "properties": {}, "geometry": shape} for shape in shapes]
    features[0]["properties"] = {"readings": [[0]] * (padding // 5)}
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


@trial("Grid: 200,000 triangles")
def _(folder: Path) -> Action:
    return lambda: sw.add_town(ring(200, 660))


@trial("Grid: a shore of 200,000 edges")
def _(folder: Path) -> Action:
    tooth = np.array([(0, 0), (0, 5000), (4, 5000), (4, 0)])
    comb = np.concatenate([tooth + (8 * number, 0) for number in range(66)])
    return lambda: sw.add_town([*comb, (comb[-1, 0], -40), (0, -40)])


@trial("Town: 250,000 cells in one block")
def _(folder: Path) -> Action:
    town = empty_town(100_000)
    columns = np.flatnonzero(~town.grid.outer)[:25_000].tolist()
    return lambda: town.fill([(vertex, layer) for vertex in columns for layer in range(10)])


@trial("Town: 50 million triangles, generated")
def _(folder: Path) -> Action:
    town = empty_town(130_000)
    return lambda: town.generate(density=0.7)


@trial("Town: 50 million triangles, given a wobble")
def _(folder: Path) -> Action:
    town = empty_town(130_000)
    town.generate(density=0.7)
    bpy.context.view_layer.update()
    return lambda: setattr(town.settings, "wobble", 1)


@trial("Town: Convert to Mesh, 40 million triangles")
def _(folder: Path) -> Action:
    return generated_town(116_000).to_mesh


@trial("Town: a print of 8 million triangles")
def _(folder: Path) -> Action:
    town = generated_town(120_000)
    return lambda: sw.export(town, folder / "town.stl")


@trial("Town: a time-lapse of 25,000 cells")
def _(folder: Path) -> Action:
    return generated_town(25_000).bake_timelapse


@trial("Outline: 1,000,000 points")
def _(folder: Path) -> Action:
    points = ring(1_000_000, 300, waves=30)
    return lambda: sw.add_town(points)


@trial("Outline: 10,000 holes")
def _(folder: Path) -> Action:
    holes = [ring(6, 2.5, center) for center in places(100, 11)[1:]]
    return lambda: sw.add_town(ring(4, 800) @ [[1, 1], [-1, 1]] / 2**0.5, holes=holes)


@trial("Outline: an object of 2,000,000 vertices")
def _(folder: Path) -> Action:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=1413, y_subdivisions=1413, size=200)
    return lambda: sw.add_town(bpy.context.object)


@trial("SVG: 100 MB, with 5,000,000 characters of path data")
def _(folder: Path) -> Action:
    data = "".join(f"{x:.4f},{y:.4f} " for x, y in ring(265_000, 400, waves=30))
    path = svg(folder, f'<image href="data:,{"A" * 94_000_000}"/><path d="M{data}z"/>')
    return lambda: sw.add_town(path, size=400)


@trial("SVG: 50,000 elements")
def _(folder: Path) -> Action:
    squares = (f'<rect x="{p.real}" y="{p.imag}" width="5" height="5"/>' for p in places(223, 4))
    path = svg(folder, "".join(squares))
    return lambda: sw.add_town(path, size=400)


@trial("SVG: 10,000 islands")
def _(folder: Path) -> Action:
    clones = (f'<use href="#a" x="{p.real}" y="{p.imag}"/>' for p in places(100, 9.5))
    corners = " ".join(f"{x:.0f} {y:.0f}" for x, y in ring(82, 45) + 50)
    shape = f'<polygon id="a" transform="scale(0.09)" points="{corners}"/>'
    path = svg(folder, f"<defs>{shape}</defs>{''.join(clones)}")
    return lambda: sw.add_town(path, size=1500)


@trial("SVG: 500,000 crossings")
def _(folder: Path) -> Action:
    bars = [f'<rect x="-400" y="{y}" width="800" height="1"/>' for y in np.linspace(-390, 390, 353)]
    across = f'<g transform="rotate(90)">{"".join(bars)}</g>'
    path = svg(folder, f'{"".join(bars)}{across}<circle r="600"/>')
    return lambda: sw.add_town(path, size=400)


@trial("GeoJSON: 100 MB, with 1,000,000 points")
def _(folder: Path) -> Action:
    path = geojson(folder, [ring(999_999, 300, waves=30)], padding=58_000_000)
    return lambda: sw.add_town(path)


@trial("GeoJSON: 200,000 features, shapes and rings")
def _(folder: Path) -> Action:
    square = np.array([(0, 0), (2, 0), (2, 2), (0, 2)])
    path = geojson(folder, [square + (each.real, each.imag) for each in places(258, 2)])
    return lambda: sw.add_town(path)


@trial("Terrain: resolution 4,096, with a road and a forest")
def _(folder: Path) -> Action:
    return lambda: sw.add_terrain(resolution=4096)


@trial("Terrain: a change at resolution 4,096")
def _(folder: Path) -> Action:
    terrain = sw.Terrain.create(resolution=4096)
    return lambda: terrain.change(seed=1)


@trial("Terrain: 1,000 km wide and high")
def _(folder: Path) -> Action:
    return lambda: sw.add_terrain(size=1e6, height=1e6)


@trial("Terrain: 100,000 trees")
def _(folder: Path) -> Action:
    terrain = sw.Terrain.create(size=5000, height=200)
    return lambda: terrain.plant_trees(100_000, near_road=False)


@trial("Terrain: a road of 100,000 points")
def _(folder: Path) -> Action:
    terrain = sw.Terrain.create(size=5000, height=200, resolution=1024, water="LAKES")
    return lambda: terrain.set_road(ring(100_000, 2000, waves=30))


def heights(side: int) -> np.ndarray:
    wave = np.sin(np.linspace(0, 20, side, dtype=np.float32))
    return 1000 + 900 * np.outer(wave, wave)


def with_paths(write: str, count: int) -> Action:
    """The rebuild of a terrain of 2 km with so many straight paths, each about 200 m long."""
    terrain, random = sw.Terrain.create(size=2000, resolution=512), np.random.default_rng(0)
    starts, angles = random.uniform(-780, 780, (count, 2)), random.uniform(0, 2 * np.pi, count)
    ends = starts + 200 * np.column_stack([np.cos(angles), np.sin(angles)])
    lines = enumerate(np.stack([starts, ends], axis=1))
    with terrain._changing():
        paths = [DrawnPath(str(n), line, line, False, 5.0, serial=n) for n, line in lines]
        getattr(terrain.settings, write)(paths)
    return terrain.refresh


@trial("Terrain: 200 roads, 40 km in all")
def _(folder: Path) -> Action:
    return with_paths("write_drawn_roads", 200)


@trial("Terrain: 100 rivers, 20 km in all")
def _(folder: Path) -> Action:
    return with_paths("write_drawn_rivers", 100)


@trial("Heightmap: RAW of 8,193 a side, at resolution 4,096")
def _(folder: Path) -> Action:
    heights(8193).tofile(path := folder / "land.r32")
    return lambda: sw.Terrain.create(path, resolution=4096)


@trial("Heightmap: an array of 8,193 a side")
def _(folder: Path) -> Action:
    values = heights(8193) / 2000
    return lambda: sw.Terrain.create(values)


@trial("Heightmap: GeoTIFF of 8,193 a side, a quarter void")
def _(folder: Path) -> Action:
    import tifffile

    values = heights(8193)
    values[2000:6096, 2000:6096] = np.nan
    tifffile.imwrite(path := folder / "land.tif", values)
    return lambda: sw.Terrain.create(path)


@trial("Heightmap: ASCII grid of 8,193 a side")
def _(folder: Path) -> Action:
    row = " ".join(f"{height:.9f}" for height in heights(8193)[600])
    with (path := folder / "land.asc").open("w") as file:
        file.write("ncols 8193\nnrows 8193\nxllcorner 0\nyllcorner 0\ncellsize 1\n")
        file.writelines(f"{row}\n" for _ in range(8193))
    return lambda: sw.Terrain.create(path)


@trial("Ride: 500,000 frames, with the dog")
def _(folder: Path) -> Action:
    terrain = sw.Terrain.create(size=5000, roadside=False)
    terrain.set_road(ring(100, 2000))
    length = np.linalg.norm(np.diff(terrain.road, axis=0), axis=1).sum()
    return lambda: terrain.ride(speed=length * 24 / 495_000, dog=True)


@trial("Tree: 2,000,000 symbols in 1,000 steps")
def _(folder: Path) -> Action:
    rules = (
        "steps = 1000\naxiom: F A\nA -> B(1) B(2) B(3) A\nB(x) : x > 0 -> B(x * 1.001 + sin(x) ^ 2)"
    )
    return lambda: sw.add_tree(sw.LSystem.from_text(rules))


@trial("Tree: 20,000 twigs and 1,000 puffs")
def _(folder: Path) -> Action:
    twig = "F(0.2) ^(3) " * 19
    stem = "steps = 999\naxiom: A\nA -> /(137) B f(0.01) A"
    rules = f"{stem}\ninterpretation:\nB -> [&(60) {twig} ~P(0.5)]"
    return lambda: sw.add_tree(sw.LSystem.from_text(rules))


@trial("Kit: pieces of 20,000 faces, 10,000,000 in a town")
def _(folder: Path) -> Action:
    town = sw.add_town("SQUARE", size=100)
    town.fill([(vertex, 0) for vertex in np.flatnonzero(~town.grid.outer)[:295].tolist()])
    kit = sw.Kit.create(town)
    piece = kit.modules["sea-quay-quay-quay"][0]
    finer = piece.modifiers.new("Finer", "SUBSURF")
    finer.subdivision_type = "SIMPLE"
    finer.levels = 1 + int(np.log(20_000 / len(piece.data.loops)) / np.log(4))
    return kit.apply


@trial("Carving: a cut through 6,000,000 triangles")
def _(folder: Path) -> Action:
    around, across = np.mgrid[:2000, :1500]
    turn, tube = np.exp(2j * np.pi * around / 2000), np.exp(2j * np.pi * across / 1500)
    flat = (2 + tube.real) * turn
    points = np.dstack([flat.real, flat.imag, tube.imag]).reshape(-1, 3)
    shifts = (0, 0), (-1, 0), (-1, -1), (0, -1)
    quads = np.dstack([np.roll(around * 1500 + across, shift, (0, 1)) for shift in shifts])
    mesh = bpy.data.meshes.new("Torus")
    write_polygons(mesh, points, quads.ravel(), np.full(len(points), 4))
    bpy.context.scene.collection.objects.link(torus := bpy.data.objects.new("Torus", mesh))
    return lambda: sw.slice_plane(torus, (0, 0, 0.1), (0.1, 0.2, 1))


def fought(hits: int) -> sw.Boss:
    boss, random = sw.Boss.create_golem(), np.random.default_rng(0)
    for frame in range(14, 14 * hits + 1, 14):
        bpy.context.scene.frame_set(frame)
        boss.hit(*any_spot(boss.object, random), size=0.25, frame=frame)
    return boss


@trial("Boss: a bake of 2,000 hits in 28,000 frames")
def _(folder: Path) -> Action:
    return partial(fought(2000).bake, joined=True)


@trial("Export: a fight of 500 stages")
def _(folder: Path) -> Action:
    (boss := fought(499)).bake(joined=True)
    return lambda: sw.export(boss, folder / "fight.glb")


@trial("Export: a terrain of resolution 2,048")
def _(folder: Path) -> Action:
    terrain = sw.Terrain.create(resolution=2048)
    return lambda: sw.export(terrain, folder / "land.glb")


@trial("Look: full cloud, baked without a graphics card")
def _(folder: Path) -> Action:
    return lambda: sw.apply_look(bpy.context.scene, clouds=1)


def measure(name: str) -> str:
    warnings.simplefilter("ignore", sw.StonewrightWarning)
    bpy.ops.wm.read_homefile(use_empty=True)
    with tempfile.TemporaryDirectory() as folder:
        action = TRIALS[name](Path(folder))
        job, turns = Job(action), []
        try:
            while not job.is_done:
                turns.append(timed(lambda: job.advance(0.2)) / 1000)
        except sw.StonewrightError as refusal:
            return f"refused after {sum(turns):.1f} s: {refusal} | |"
    return f"{sum(turns):.1f} | {max(turns):.1f} | {peak_megabytes() / 1000:.1f}"


def main(words: list[str]) -> None:
    print("| At the limit | Seconds | Longest wait for Esc | Peak, GB |\n|---|---|---|---|")
    for name in TRIALS:
        if not words or any(word in name for word in words):
            print(f"| {name} | {result(measure, name) or 'failed | |'} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
