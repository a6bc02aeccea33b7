"""A hit on the golem beside a bare `carve_brush`, and how a baked fight grows with its hits.

Run it with `python3 scripts/dev.py bench boss`. With `large`, the fights go up to 200 hits, for
release 0.1 too, which takes many minutes. Times are processor time, and include the update of the
scene that follows.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from mathutils import Matrix
from peers import peak_megabytes, result, timed

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from boss_checks import any_spot
from carve_checks import from_faces

SIZE = 0.6  # meters: small enough for the golem to outlast the hits
HITS, WINDOW, RUNS = 209, 9, 2
FRAMES_A_HIT = 6
COLUMNS = ("bake, s", ".blend, MB", "glTF, s", "glTF, MB", "FBX, s", "FBX, MB", "peak, MB")


def run() -> tuple[list[float], list[float]]:
    """Two golems in turn: one is hit in a new pose each time, and one is carved as it stands."""
    from stonewright.geometry.boss import weapons  # not at the top, which the release imports too
    from stonewright.geometry.carve import shapes

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    boss, twin = sw.Boss.create_golem(), sw.Boss.create_golem(location=(12, 0, 0))
    twin.rig.animation_data_clear()
    for bone in twin.rig.pose.bones:
        bone.matrix_basis = Matrix()
    hammer, random = weapons.hammer(0), np.random.default_rng(0)
    brush, ours, bare = from_faces(hammer.points, hammer.triangles), [], []
    for hit in range(HITS):
        bpy.context.scene.frame_set(1 + hit)
        ours.append(timed(partial(boss.hit, *any_spot(boss.object, random), size=SIZE)))
        place = shapes.blow_matrix(*any_spot(twin.object, random), SIZE / 2, hit)
        brush.matrix_world = Matrix(place.tolist())
        bpy.context.view_layer.update()
        bare.append(timed(partial(sw.carve_brush, twin.object, brush)))
    assert boss.health > 0
    return ours, bare


def around(runs: list[list[float]], hit: int) -> float:
    """The median of the hits near one, each at its best over the runs."""
    return float(np.median(np.min(runs, axis=0)[hit - WINDOW : hit + WINDOW]))


def record_fights(counts: list[int], folder: Path) -> None:
    """Save one fight after each number of hits."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    boss, random, scene = sw.Boss.create_golem(), np.random.default_rng(0), bpy.context.scene
    for hit in range(1, max(counts) + 1):
        scene.frame_end = FRAMES_A_HIT * hit
        scene.frame_set(scene.frame_end)
        boss.hit(*any_spot(boss.object, random), size=SIZE, frame=scene.frame_end)
        if hit in counts:
            bpy.ops.wm.save_as_mainfile(filepath=str(folder / f"{hit}.blend"), copy=True)


def costs(path: Path) -> list[float]:
    """The figures of `COLUMNS` for a saved fight."""
    bpy.ops.wm.open_mainfile(filepath=str(path))
    boss = sw.Boss(bpy.data.objects["Golem"])
    found = [timed(boss.bake) / 1000]
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=False)
    found.append(path.stat().st_size / 1e6)
    for file in map(path.with_suffix, (".glb", ".fbx")):
        found += [timed(partial(sw.export, boss, file)) / 1000, file.stat().st_size / 1e6]
    return [*found, peak_megabytes()]


def costs_by_hits(counts: list[int], *, release: bool = False) -> dict[int, np.ndarray]:
    with tempfile.TemporaryDirectory() as name:
        result(record_fights, counts, Path(name), release=release)
        found = {n: result(costs, Path(name, f"{n}.blend"), release=release) for n in counts}
    return {count: np.array(row or [np.nan] * len(COLUMNS)) for count, row in found.items()}


def print_growth(*, is_large: bool) -> None:
    counts = [25, 50, 100, 200] if is_large else [25, 50]
    ours = costs_by_hits(counts)
    theirs = costs_by_hits([25, 200] if is_large else [25], release=True)
    table = {f"{count} hits": row for count, row in ours.items()}
    for count in counts[1:]:
        table[f"{count} over {count // 2} (target: 2)"] = ours[count] / ours[count // 2]
    for count, row in theirs.items():
        table |= {f"0.1, {count} hits": row, f"{count} hits, over 0.1": ours[count] / row}
    print(f"\n| | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    for name, row in table.items():
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in row)} |")


def print_hits() -> None:
    pairs = [run() for _ in range(RUNS)]
    ours, bare = ([pair[side] for pair in pairs] for side in (0, 1))
    print("| | `boss.hit`, ms | `carve_brush`, ms | ratio (target: 1.5) |\n|---|---|---|---|")
    for hit in (10, 50, 200):
        a, b = around(ours, hit), around(bare, hit)
        print(f"| hit {hit} | {a:.1f} | {b:.1f} | {a / b:.2f} |")
    print(f"\n200th hit over 10th (target: 2): {around(ours, 200) / around(ours, 10):.2f}")


if __name__ == "__main__":
    sw.register()
    print_hits()
    print_growth(is_large="large" in sys.argv)
