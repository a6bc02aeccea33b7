"""A hit on the golem beside a bare `carve_brush`, and how it holds up over 200 hits.

Run it with `python3 scripts/dev.py bench boss`. Times are processor time, and include the
update of the scene that follows each cut.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import stonewright as sw
from mathutils import Matrix
from stonewright.geometry.boss import weapons
from stonewright.geometry.carve import shapes

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from boss_checks import any_spot
from carve_checks import from_faces

SIZE = 0.6  # meters: small enough for the golem to outlast the hits
HITS, WINDOW, RUNS = 209, 9, 2


def timed(action: Callable[[], Any]) -> float:
    start = time.process_time()
    action()
    bpy.context.view_layer.update()
    return (time.process_time() - start) * 1000


def run() -> tuple[list[float], list[float]]:
    """Two golems in turn: one is hit in a new pose each time, and one is carved as it stands."""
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


def main() -> None:
    sw.register()
    pairs = [run() for _ in range(RUNS)]
    ours, bare = ([pair[side] for pair in pairs] for side in (0, 1))
    print("| | `boss.hit`, ms | `carve_brush`, ms | ratio (target: 1.5) |\n|---|---|---|---|")
    for hit in (10, 50, 200):
        a, b = around(ours, hit), around(bare, hit)
        print(f"| hit {hit} | {a:.1f} | {b:.1f} | {a / b:.2f} |")
    print(f"\n200th hit over 10th (target: 2): {around(ours, 200) / around(ours, 10):.2f}")


if __name__ == "__main__":
    main()
