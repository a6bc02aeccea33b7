"""Kits that release 0.1 saved, whose marks were JSON and whose parts had no version."""

import bpy
import pytest
import stonewright as sw
from releases import PROMISES
from stonewright.scene.store.migrations import FORMAT_VERSION

PATH = str(PROMISES / "0.1" / "workshop.blend")
UNDER_A_ROOF = ((0, 0, 1), (0, 1, 0))

pytestmark = pytest.mark.filterwarnings('ignore:.*its kit "Lost" was deleted')


def test_the_snapshot_keeps_its_marks_and_applies_to_the_same_digest(scene):
    bpy.ops.wm.open_mainfile(filepath=PATH)
    kit = sw.Kit(bpy.data.collections["Portholes"])
    first, second = kit.settings.read_snapshot()["round window"]
    assert first.marks is None and second.marks.empty == UNDER_A_ROOF
    digest = kit.settings.digest
    kit.apply()
    assert kit.settings.digest == digest


def test_a_part_is_appended_without_its_kit(scene):
    with bpy.data.libraries.load(PATH) as (_, wanted):
        wanted.objects = ["round window.001"]
    part = wanted.objects[0].stonewright_part
    assert part.format_version == FORMAT_VERSION and part.read_marks().empty == UNDER_A_ROOF


def test_marks_can_still_be_copied_as_text(scene):
    kit = sw.Kit.create(sw.House.create())
    kit.set_marks("wall", empty=UNDER_A_ROOF)
    wall, clock = (kit.modules[name][0].stonewright_part for name in ("wall", "clock"))
    assert clock.marks == ""
    clock.marks, wall.marks = wall.marks, ""
    assert kit.marks("clock").empty == UNDER_A_ROOF != kit.marks("wall").empty


def test_a_part_from_a_newer_release_is_not_applied(kit):
    kit.props["door"][0].stonewright_part.format_version += 1
    with pytest.raises(sw.StonewrightError, match=r'"door".*newer'):
        kit.apply()
