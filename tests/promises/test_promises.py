"""Scripts and files of every release still work."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from promises.facts import differences, object_facts, order_facts, positions, scene_facts, wrapped
from promises.interface import breaks, interface
from promises.uses import bring_into, edit_facts, export_facts
from releases import PROMISES, RELEASES, parts_of, read_record

pytestmark = pytest.mark.filterwarnings('ignore:.*its kit "Lost" was deleted')

PARTS = [(release, part) for release in RELEASES for part in parts_of(release)]
BAKE_TOLERANCE = 0.006  # Each version of Cycles bakes the ground a little differently.


class SavedFile:
    """A .blend that a release saved, and the facts that were recorded with that release."""

    def __init__(self, release, part):
        self.path = str(PROMISES / release / f"{part}.blend")
        self._record = read_record(release, part)

    def open(self):
        bpy.ops.wm.open_mainfile(filepath=self.path)

    def check(self, topic, found, tolerance=5e-4):
        split = ((*key.split("/", 1), value) for key, value in self._record.items())
        recorded = {name: value for of, name, value in split if of == topic}
        messages = differences(recorded, found, tolerance)
        assert not messages, "\n".join(messages)

    def check_whole(self):
        self.check("scene", scene_facts(bpy.context.scene))
        self.check("objects", object_facts())


@pytest.fixture(params=PARTS, ids="-".join)
def saved(request):
    return SavedFile(*request.param)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.every_version
def test_the_interface_still_holds(scene, release):
    promised = read_record(release, "interface")
    messages = breaks(promised, interface())
    assert promised and not messages, "\n".join(messages)


@pytest.mark.parametrize(("release", "part"), PARTS)
def test_the_script_runs(scene, tmp_path, release, part):
    parts_of(release)[part](tmp_path)
    assert scene.objects


@pytest.mark.every_version
def test_a_file_opens_whole_and_can_be_saved_again(saved, tmp_path):
    saved.open()
    saved.check_whole()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "again.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    saved.check_whole()
    saved.check("order", order_facts())


def test_a_file_is_the_same_when_rebuilt(saved):
    saved.open()
    towns = wrapped(sw.Town)
    before = [positions(town.to_mesh().data) for town in towns]
    for thing in wrapped(sw.House, sw.Terrain):
        thing.refresh()  # A terrain also works out anew where its towns are wet and dry.
    for town, points in zip(towns, before, strict=True):
        assert np.allclose(positions(town.to_mesh().data), points, atol=1e-4)
    saved.check_whole()


def test_a_file_can_be_edited(saved):
    saved.open()
    saved.check("edits", edit_facts())


def test_a_file_exports_with_the_same_materials(saved, tmp_path):
    saved.open()
    saved.check("export", export_facts(tmp_path), BAKE_TOLERANCE)


def test_things_can_be_appended_and_edited(saved, scene):
    theirs = bring_into(scene, saved.path, link=False)
    saved.check("scene", scene_facts(theirs))
    saved.check("objects", object_facts())
    for building in wrapped(sw.Town, sw.House):
        building.remove(cell := max(building.cells))
        assert cell not in building.cells


def test_things_can_be_linked_and_exported(saved, scene, tmp_path):
    bring_into(scene, saved.path, link=True)
    saved.check("objects", object_facts())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "linking.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    saved.check("objects", object_facts())
    saved.check("linked export", export_facts(tmp_path), BAKE_TOLERANCE)
