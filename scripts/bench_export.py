"""What it costs to convert and export a town or a forest, beside release 0.1.

Run it with `python3 scripts/dev.py bench export`. Each row opens a saved file in a process of its
own, under a cap of 8 GB. Times are processor time, and the peak includes Blender and the open file.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
import stonewright as sw
from bench_town import generated_town
from peers import peak_megabytes, result, timed

PLAIN, INSTANCED = "`.glb`", "`.glb` with instances"
TILED = "`.glb` for Godot, with tiles, collision and markers"
# Each row's extension and options. Without an extension it is `to_mesh`.
TOWN_ROWS: dict[str, tuple[str, dict[str, Any]]] = {
    "`to_mesh`": ("", {}),
    PLAIN: (".glb", {}),
    INSTANCED: (".glb", {"instances": True}),
    "`.glb` with occlusion": (".glb", {"occlusion": True}),
    "`.glb` with lightmap UVs": (".glb", {"lightmap_uvs": True}),
    TILED: (".glb", {"engine": "godot", "tile_size": 64, "collision": True, "markers": True}),
    "`.fbx`": (".fbx", {}),
    "`.obj`": (".obj", {}),
    "`.stl`": (".stl", {}),
}
FOREST_ROWS = {name: TOWN_ROWS[name] for name in (PLAIN, INSTANCED, TILED, "`.fbx`")}


class Cost(NamedTuple):
    seconds: float
    peak: float  # in megabytes, as the size is
    size: float
    longest_step: float  # the seconds for which Esc may have to wait


def make_forest(count: int) -> None:
    terrain = sw.Terrain.create(size=16 * count**0.5, height=200)
    terrain.plant_trees(count, near_road=False)


def save(make: Callable[[int], object], count: int, path: Path) -> bool:
    bpy.ops.wm.read_homefile(use_empty=True)
    make(count)
    return bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False) == {"FINISHED"}


def measure(path: Path, suffix: str, options: dict[str, Any], is_release: bool) -> Any:
    """The numbers of one row's `Cost`, or the words with which it is refused."""
    bpy.ops.wm.open_mainfile(filepath=str(path))
    (root,) = bpy.context.scene.objects
    if is_release:
        sw.Town(root).refresh()  # It checks every chunk once after opening, which is not timed.
    moments = [time.process_time()]
    if not is_release:
        options = options | {"progress": lambda _: moments.append(time.process_time())}
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        try:
            if suffix:
                took = timed(lambda: sw.export(root, Path(folder, f"all{suffix}"), **options))
            else:
                took = timed(lambda: sw.Town(root).to_mesh(**options))
        except sw.StonewrightError as refusal:
            return f"refused in {time.process_time() - moments[0]:.1f} s: {refusal}"
        longest = np.diff([*moments, time.process_time()]).max()
        size = sum(file.stat().st_size for file in Path(folder).iterdir()) / 1e6
    return took / 1000, peak_megabytes(), size, longest


def row(name: str, path: Path, job: tuple[str, dict[str, Any]], *, release: bool = False) -> Any:
    cost = result(measure, path, *job, release, release=release)
    if isinstance(cost, tuple):
        cost = Cost(*cost)
        size = f"{cost.size:,.0f}" if cost.size else ""
        words = f"{cost.seconds:.1f} | {cost.longest_step:.1f} | {cost.peak / 1000:.2f} | {size}"
    else:
        words = f"{cost or 'failed'} | | |"
    print(f"| {name} | {words} |", flush=True)
    return cost


def head(title: str) -> None:
    print(f"\n| {title} | Seconds | Longest step | Peak, GB | Size, MB |\n|---|---|---|---|---|")


def compare(ours: Cost, theirs: Cost) -> None:
    print(
        f"\nWith instances, beside the plain .glb of 0.1: {ours.size / theirs.size:.2f} of its "
        f"size (target 0.35), {ours.peak / theirs.peak:.2f} of its peak (target 0.5), "
        f"{ours.seconds / theirs.seconds:.2f} of its time (target 1)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, nargs="*", default=[10_000], help="of each town")
    parser.add_argument("--trees", type=int, nargs="*", default=[10_000], help="of each forest")
    arguments = parser.parse_args()
    print(f"Blender {bpy.app.version_string}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.blend")
        for count in arguments.cells:
            assert result(save, generated_town, count, path)
            head(f"{count:,} cells")
            costs = {name: row(name, path, job) for name, job in TOWN_ROWS.items()}
            if count <= 20_000:  # Much past this, the release runs out of memory.
                assert result(save, generated_town, count, path, release=True)
                theirs = row("`.glb` of release 0.1", path, TOWN_ROWS[PLAIN], release=True)
                compare(costs[INSTANCED], theirs)
        for count in arguments.trees:
            assert result(save, make_forest, count, path)
            head(f"{count:,} trees")
            for name, job in FOREST_ROWS.items():
                row(name, path, job)


if __name__ == "__main__":
    main()
