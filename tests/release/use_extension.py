"""Installs the zip that is its argument, makes a town from an SVG, and reopens the saved file."""

import importlib
import os
import sys
from pathlib import Path

import bpy

EXTENSION = "bl_ext.user_default.stonewright"


def is_registered():
    return any("stonewright" in each.identifier for each in bpy.types.Object.bl_rna.properties)


bpy.ops.extensions.package_install_files(
    filepath=sys.argv[1], repo="user_default", enable_on_install=True
)
assert EXTENSION in bpy.context.preferences.addons
sw = importlib.import_module(EXTENSION)

# The development environment's own svgelements would hide the one that came in the zip.
profile = Path(os.environ["BLENDER_USER_RESOURCES"]).resolve()
sys.path.sort(key=lambda folder: not Path(folder).resolve().is_relative_to(profile))
Path("isle.svg").write_text('<svg viewBox="0 0 10 10"><circle cx="5" cy="5" r="2"/></svg>')
grid = sw.make_grid("isle.svg")
assert Path(sys.modules["svgelements"].__file__).resolve().is_relative_to(profile)

town = sw.Town.create(grid, name="Isle")
town.add((grid.nearest((0, 0)), 0))
bpy.ops.wm.save_as_mainfile(filepath=str(Path("isle.blend").resolve()))
bpy.ops.preferences.addon_disable(module=EXTENSION)
assert not is_registered()
assert not dir(bpy.ops.stonewright)
bpy.ops.preferences.addon_enable(module=EXTENSION)
assert is_registered()

bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
town = sw.Town(bpy.data.objects["Isle"])
town.add((grid.nearest((0, 0)), 1))
assert len(town.cells) == 2
assert len(town.to_mesh().data.polygons) > 0
print("The extension works")
