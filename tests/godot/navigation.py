"""Godot's navigation mesh on an export, for a person 1.8 m tall and 0.3 m in radius."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import stonewright as sw
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core.triangles import components
from stonewright.scene.export.look import baking

OFF_THE_MESH = -1
_REACH = 1.7  # meters from a point to the mesh: less than half a cell, and half a layer


class Navigation:
    def __init__(self, things, folder, reach=1000):
        """Bakes what lies within `reach` meters of the origin."""
        godot = os.environ.get("STONEWRIGHT_GODOT") or shutil.which("godot")
        if not godot:
            pytest.skip("Godot was not found: set STONEWRIGHT_GODOT to its executable")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(baking, "_MOST_PIXELS", 64)  # Nobody walks on the ground's colors.
            (level,) = sw.export(things, folder / "level.glb", collision=True)
        (folder / "project.godot").write_text("config_version=5\n")
        shutil.copy(Path(__file__).with_name("bake.gd"), folder)
        baked = folder / "navigation.json"
        command = [godot, "--headless", "--path", folder, "-s", "bake.gd", "--", level, baked]
        command.append(str(reach))
        subprocess.run(command, check=True, timeout=600, capture_output=True)

        mesh = json.loads(baked.read_text())
        self.points, self.polygons = np.array(mesh["points"]), mesh["polygons"]
        self._tree = BVHTree.FromPolygons(mesh["points"], self.polygons)
        first_at_edge, pairs = {}, []
        for index, polygon in enumerate(self.polygons):
            for edge in zip(polygon, polygon[1:] + polygon[:1], strict=True):
                pairs.append((first_at_edge.setdefault(frozenset(edge), index), index))
        self.parts = components(len(self.polygons), *np.array(pairs).T)

    def parts_at(self, points):
        """A number for each world point, equal for those that a person can walk between."""
        found = (self._tree.find_nearest(point, _REACH)[2] for point in np.asarray(points).tolist())
        return np.array([OFF_THE_MESH if each is None else self.parts[each] for each in found])
