"""Scripts and files of every release still work."""

import json

import bpy
import pytest
import stonewright as sw
from releases import PROMISES, facts, parts_of, public_names
from stonewright.scene.storage import kind_of

RELEASES = sorted(script.parent.name for script in PROMISES.glob("*/script.py"))
PARTS = [(release, part) for release in RELEASES for part in parts_of(release)]


@pytest.mark.parametrize("release", RELEASES)
def test_no_public_name_is_gone(release):
    promised = (PROMISES / release / "names.txt").read_text().splitlines()
    assert promised and not set(promised) - public_names()


@pytest.mark.parametrize(("release", "part"), PARTS)
def test_the_script_runs(scene, tmp_path, release, part):
    parts_of(release)[part](tmp_path)
    assert scene.objects


@pytest.mark.parametrize(("release", "part"), PARTS)
def test_a_saved_file_opens_whole_and_can_be_edited(release, part):
    bpy.ops.wm.open_mainfile(filepath=str(PROMISES / release / f"{part}.blend"))
    assert json.loads(json.dumps(facts())) == json.loads(bpy.data.texts["facts"].as_string())
    for root in [obj for obj in bpy.context.scene.objects if kind_of(obj) in EDITS]:
        EDITS[kind_of(root)](root)


def _build_on(building):
    *place, layer = max(building.cells, key=lambda cell: cell[-1])
    before = len(building.to_mesh(details=False).data.polygons)
    building.add((*place, layer + 1))
    assert len(building.to_mesh(details=False).data.polygons) != before


def _raise(terrain):
    before = terrain.road[:, 2].max()
    terrain.height *= 2
    assert terrain.road[:, 2].max() > before


def _heal(boss):
    boss.reset()
    assert boss.health == 1


EDITS = {
    "TOWN": lambda obj: _build_on(sw.Town(obj)),
    "HOUSE": lambda obj: _build_on(sw.House(obj)),
    "TERRAIN": lambda obj: _raise(sw.Terrain(obj)),
    "BOSS": lambda obj: _heal(sw.Boss(obj)),
}
