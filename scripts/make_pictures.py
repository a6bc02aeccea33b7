"""Remake every picture of the README and the manual. It needs a window, as the GUI tests do.

python3 scripts/dev.py python scripts/make_pictures.py
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMANDS = """
scripts/make_demo_pictures.py
scripts/make_town_pictures.py
scripts/make_kinds_picture.py
scripts/make_build_screenshot.py
scripts/make_select_screenshot.py
-m pytest tests/gui/test_grid_view.py
scripts/make_grid_pictures.py
scripts/make_detail_screenshot.py
scripts/make_kit_pictures.py town
scripts/make_kit_pictures.py layout
scripts/make_house_pictures.py street timelapse window
scripts/make_boss_pictures.py demo bake window
scripts/make_terrain_pictures.py ride
scripts/make_terrain_pictures.py kinds
scripts/make_terrain_pictures.py cliffs
scripts/make_terrain_pictures.py surfaces
scripts/make_river_picture.py
scripts/make_quay_picture.py
scripts/make_roads_screenshot.py
scripts/make_sculpting_screenshot.py
scripts/make_tree_pictures.py
scripts/make_look_pictures.py
scripts/make_look_pictures.py viewport
scripts/make_fracture_picture.py
scripts/make_ruin_picture.py
scripts/make_occlusion_picture.py
scripts/bench_print.py --picture
scripts/make_seeds_picture.py
scripts/make_export_pictures.py browser
scripts/make_export_pictures.py godot
"""

if __name__ == "__main__":
    for command in COMMANDS.strip().splitlines():
        subprocess.run([sys.executable, *command.split()], cwd=ROOT, check=True)
