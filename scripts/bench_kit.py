"""What an artist's kit costs: the kit's own steps, and a click beside one without a kit.

python3 scripts/dev.py bench kit
"""

import time
from collections.abc import Callable
from statistics import median
from typing import Any

import bpy
import stonewright as sw
from stonewright.geometry.outlines.shapes import ready_made
from stonewright.scene.kits import kit_in_use


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return 1000 * median(times)


def new_town() -> sw.Town:
    """In a scene of its own, so that its clicks pay for no other's objects."""
    bpy.context.window.scene = bpy.data.scenes.new("Scene")
    town = sw.Town.create(sw.make_grid(ready_made("ISLAND", 110, seed=1), seed=1), seed=1)
    town.generate()
    return town


def click_time(town: sw.Town, cell: tuple[int, int]) -> float:
    bpy.context.window.scene = town.object.users_scene[0]
    bpy.context.view_layer.update()

    def add_and_remove() -> None:
        for click in (town.add, town.remove):
            click(cell)
            bpy.context.view_layer.update()

    return milliseconds(add_and_remove) / 2


def main() -> None:
    sw.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    plain, town = new_town(), new_town()
    print(f"Blender {bpy.app.version_string}, {len(town.cells):,} cells, processor time in ms")
    figures = {"Edit Kit, the first time": milliseconds(lambda: sw.Kit.create(town))}
    kit: Any = town.kit
    figures["Apply, untouched"] = milliseconds(kit.apply)
    for (obj,) in (kit.modules | kit.props).values():
        obj.data.shade_smooth()
    figures["Check Kit, changed"] = milliseconds(kit.check)
    figures["Apply, changed"] = milliseconds(kit.apply)
    tops = sorted({(vertex, layer + 1) for vertex, layer in town.cells} - set(town.cells))
    clicks = [(click_time(plain, cell), click_time(town, cell)) for cell in tops[::5]]
    without, changed = map(median, zip(*clicks, strict=True))
    figures |= {"A click without a kit": without, "A click, changed": changed}
    figures["Finding the kit, in each click"] = milliseconds(lambda: kit_in_use(town.settings), 200)
    for name, figure in figures.items():
        print(f"| {name} | {figure:.3g} |")


if __name__ == "__main__":
    main()
