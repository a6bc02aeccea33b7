"""How long the viewport takes to draw a town, beside the meshes of release 0.1.

Run it with `python3 scripts/dev.py bench redraw`. It needs the window that the GUI tests use. The
last row leaves the copies as instances, uncolored and unbent, so it is the least that they cost.
The second table is with a driver of Mesa's that draws nothing. It is Blender's own share, which a
graphics card does not shorten.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import bpy

FOLDER = "STONEWRIGHT_BENCH_FOLDER"  # the variable that tells the window where the towns are
NO_DRAWING = "GALLIUM_NOOP"
ROUNDS, TIMEOUT = 3, 1500
ROWS = {"Release 0.1": "release", "Realized": "ours", "Instances": "ours"}


def scenario(ui: Any) -> Iterator[None]:
    """Runs inside Blender, where the release's file keeps its meshes."""
    folder, times = Path(os.environ[FOLDER]), {name: [] for name in ROWS}
    for name, file in [*ROWS.items()] * ROUNDS:
        bpy.ops.wm.open_mainfile(filepath=str(folder / f"{file}.blend"), load_ui=False)
        if name == "Instances":
            nodes = bpy.data.node_groups["Stonewright Copies"].nodes
            for node in nodes:
                node.mute = node.type in ("REALIZE_INSTANCES", "SET_POSITION")
        yield
        reach = max(bpy.data.objects["Town"].instance_collection.objects[0].dimensions)
        yield from ui.look_at((0, 0, 0), distance=1.2 * reach, tilt=55, turn=20)
        for _ in range(100 if NO_DRAWING in os.environ else 5):
            started = time.process_time()
            with ui.in_viewport():
                bpy.ops.wm.redraw_timer(type="DRAW_SWAP", iterations=1)
            times[name].append(time.process_time() - started)
            yield
    release = median(times["Release 0.1"])
    lines = [
        f"| {name} | {median(each) * 1000:.1f} ms | {median(each) / release:.2f} |"
        for name, each in times.items()
    ]
    (folder / "table").write_text("\n".join(lines))


def main() -> None:
    from bench_town import USUAL, fill_and_save, generated_cells
    from peers import result
    from window import play

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=USUAL)
    cells = result(generated_cells, parser.parse_args().cells)
    with tempfile.TemporaryDirectory() as folder:
        os.environ[FOLDER] = folder
        for file in ("release", "ours"):
            result(fill_and_save, cells, Path(folder, f"{file}.blend"), release=file == "release")
        for title, variables in (("A redraw", {}), ("Blender's own share", {NO_DRAWING: "1"})):
            os.environ.update(variables)
            play(__file__, TIMEOUT)
            print(f"\n| Props and trim | {title} | Of the release's (target 1) |\n|---|---|---|")
            print(Path(folder, "table").read_text())


if __name__ == "__main__":
    main()
