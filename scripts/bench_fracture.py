"""Fracture's speed and sturdiness, beside the Cell Fracture add-on with the same points.

Run it with `python3 scripts/dev.py bench fracture [FOLDER] --cell-fracture ADDON`. FOLDER holds
models (.obj, .stl, .ply, .glb), and ADDON is the add-on's `object_fracture_cell` folder:
docs/fracture.md says where to get it. Without it, only Stonewright is measured.
"""

import argparse
import importlib
import io
import random
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
import stonewright as sw
from stonewright.geometry.carve.sites import spread_sites, volume_samples
from stonewright.geometry.core.steps import finish
from stonewright.scene.common.compat import FLOAT_SOLVER

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
import carve_checks as checks

SOLVERS = {"Float": FLOAT_SOLVER, "Manifold": "MANIFOLD", "Exact": "EXACT"}
PIECES, MODEL_PIECES = 100, 20
TARGET_RATIO = 5
VOLUME_TOLERANCE = 0.001
# Cell Fracture merges vertices within a fixed distance, so models get the sphere's size.
MODEL_SIZE = 2.0

Clock = Callable[[], float]
Breaker = Callable[[Any, np.ndarray], list[Any]]


class Trial(NamedTuple):
    seconds: float
    pieces: int
    closed: int
    triangles: int
    volume_error: float

    @property
    def is_right(self) -> bool:
        return 0 < self.closed == self.pieces and abs(self.volume_error) <= VOLUME_TOLERANCE


def stonewright(obj: Any, points: np.ndarray) -> list[Any]:
    return [obj, *sw.fracture(obj, points=points).pieces]


def cell_fracture(addon: Path, solver: str, obj: Any, points: np.ndarray) -> list[Any]:
    """The add-on's two main steps, with its defaults but no gap, redraws or sharp edges."""
    if str(addon.parent) not in sys.path:
        sys.path.append(str(addon.parent))
    setup = importlib.import_module(f"{addon.name}.fracture_cell_setup")
    sites = checks.from_faces(points, [])
    sites.parent, sites.matrix_parent_inverse = obj, obj.matrix_world.inverted()
    context, collection = bpy.context, bpy.context.scene.collection
    context.view_layer.update()
    random.seed(0)
    with redirect_stdout(io.StringIO()):
        cells = setup.cell_fracture_objects(
            context, collection, obj, source={"VERT_CHILD"}, use_data_match=True
        )
        choosing = _SolverChoice(cells, solver)
        return setup.cell_fracture_boolean(choosing, collection, obj, cells, use_island_split=True)


class _SolverChoice:
    """The context, which sets the solver of the add-on's modifiers before they are evaluated."""

    def __init__(self, cells: list[Any], solver: str) -> None:
        self._cells, self._solver = cells, solver

    def __getattr__(self, name: str) -> Any:
        return getattr(bpy.context, name)

    def evaluated_depsgraph_get(self) -> Any:
        for cell in self._cells:
            cell.modifiers[-1].solver = self._solver
        return bpy.context.evaluated_depsgraph_get()


def trial(make: Callable[[], Any], count: int, breaker: Breaker, clock: Clock) -> Trial:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    obj = make()
    corners, draws = checks.filled(obj), np.random.default_rng(0)
    samples = finish(volume_samples(corners, count, draws))
    points = finish(spread_sites(samples, np.ones(len(samples)), count, draws))
    start = clock()
    pieces = breaker(obj, points)
    bpy.context.view_layer.update()
    seconds = clock() - start
    return Trial(
        seconds,
        len(pieces),
        sum(len(checks.open_edges(piece, weld=False)) == 0 for piece in pieces),
        sum(len(piece.data.loop_triangles) for piece in pieces),
        checks.volume(*pieces) / (np.linalg.det(corners).sum() / 6) - 1,
    )


def speed(addon: Path | None, clock: Clock) -> None:
    sphere = partial(checks.ball, subdivisions=7)
    print("| 81,920 triangles | Seconds | Closed pieces | Triangles | Volume off by |")
    print("|---|---|---|---|---|")
    breakers: dict[str, Breaker] = {"Stonewright": stonewright}
    for name, solver in SOLVERS.items() if addon else ():
        breakers[f"Cell Fracture, {name}"] = partial(cell_fracture, addon, solver)
    trials = []
    for name, breaker in breakers.items():
        trials.append(found := trial(sphere, PIECES, breaker, clock))
        print(
            f"| {name} | {found.seconds:.1f} | {found.closed} of {found.pieces} "
            f"| {found.triangles:,} | {abs(found.volume_error):.4%} |",
            flush=True,
        )
    ours, *theirs = trials
    if theirs:
        best = min([each for each in theirs if each.is_right] or theirs)
        print(f"\n{best.seconds / ours.seconds:.1f} times as fast (target: {TARGET_RATIO}), with")
        print(f"{ours.triangles / best.triangles:.3f} times the triangles (target: at most 1).")


def growth(clock: Clock) -> None:
    print("| Pieces of 81,920 triangles | Flat, seconds | Rough, seconds |\n|---|---|---|")
    for count in (10, 100, 1000):
        times = []
        for roughness in (0, 1):
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            obj, start = checks.ball(subdivisions=7), clock()
            sw.fracture(obj, count, roughness=roughness)
            times.append(f"{clock() - start:.1f}")
        print(f"| {count:,} | {' | '.join(times)} |", flush=True)


def sized_model(path: Path) -> Any:
    obj = checks.import_model(path)
    points, _ = checks.triangles(obj)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    points = (points - middle) * MODEL_SIZE / np.ptp(points, axis=0).max()
    obj.data.vertices.foreach_set("co", points.ravel())
    obj.parent = None
    obj.matrix_world.identity()
    obj.data.update()
    return obj


def model_columns(addon: Path | None, clock: Clock) -> dict[str, Callable[[Path], str]]:
    """For each column of the table of real models, what gives a model's entry."""

    def verdict(breakers: list[Breaker], path: Path) -> str:
        for breaker in breakers:
            found = trial(partial(sized_model, path), MODEL_PIECES, breaker, clock)
            if found.is_right:
                return f"**right**, {found.seconds * 1000:.0f} ms"
        faults = [f"{found.pieces - found.closed} open"] * (found.closed < found.pieces)
        if abs(found.volume_error) > VOLUME_TOLERANCE:
            faults.append(f"volume {found.volume_error:+.1%}")
        return ", ".join(faults)

    columns = {"Fracture": partial(verdict, [stonewright])}
    if addon:  # The first solver that is right counts, or else the last, which is its own.
        solvers = [
            partial(cell_fracture, addon, SOLVERS[name]) for name in ("Manifold", "Float", "Exact")
        ]
        columns["Cell Fracture"] = partial(verdict, solvers)
    return columns


def print_models(folder: Path, columns: dict[str, Callable[[Path], str]]) -> None:
    rows = [
        f"| {path.name} | {' | '.join(column(path) for column in columns.values())} |"
        for path in checks.models_in(folder)
    ]
    print(f"| Model | {' | '.join(columns)} |", "|---" * (len(columns) + 1) + "|", *rows, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--cell-fracture", type=Path, metavar="ADDON")
    parser.add_argument("--only", nargs="+", choices=("speed", "growth", "models"))
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter
    addon = options.cell_fracture
    print(f"Blender {bpy.app.version_string}\n")
    tables = {"speed": partial(speed, addon, clock), "growth": partial(growth, clock)}
    if options.folder:
        tables["models"] = partial(print_models, options.folder, model_columns(addon, clock))
    for name in options.only or tables:
        tables[name]()
        print()


if __name__ == "__main__":
    main()
