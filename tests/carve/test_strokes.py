"""A Chisel's stroke without a window, and what Esc brings back."""

from contextlib import closing
from functools import partial
from itertools import count

import bpy
import pytest
import stonewright as sw
from boss_checks import seen
from carve_checks import add, volume
from stonewright.geometry.core.jobs import Job
from stonewright.operators.carve.base import make_cuts
from stonewright.scene.carve.backup import ObjectBackup


def test_a_replayed_stroke_is_its_single_blows(scene):
    single, block = add("cube"), add("cube")
    blows = [{"name": "", "point": (x, 0, 1), "direction": (0, 0, -1)} for x in (-0.5, 0, 0.5)]
    pressures = [{"name": "", "value": value} for value in (0, 0.5)]  # The last has none.
    for obj in (single, block):
        obj.modifiers.new("Bevel", "BEVEL")
    bpy.ops.stonewright.chisel(blows=blows, pressures=pressures, size=1, depth=1.5, seed=4)
    for index, (blow, size) in enumerate(zip(blows, (0.2, 0.6, 1), strict=True)):
        options = {"seed": 4 + index, "depth": 1.5, "modifiers": "apply"}
        sw.carve_dent(single, blow["point"], (0, 0, -1), size, **options)
    assert not block.modifiers and volume(block) == pytest.approx(volume(single))


def test_several_blows_can_be_stopped_at_any_step(scene):
    obj = add("cube")
    obj.modifiers.new("Bevel", "BEVEL")
    blow = partial(sw.carve_dent, obj, direction=(0, 0, -1), size=0.5, chips=True)
    dents = [(obj, partial(blow, point=(x, 0, 1))) for x in (-0.5, 0.5)]
    for steps in count(1, 3):
        with closing(Job(lambda: make_cuts(dents))) as job:
            if any(job.advance(0) for _ in range(steps)):
                break
        assert obj.modifiers and len(obj.data.vertices) == 8
        assert bpy.data.objects.keys() == bpy.data.meshes.keys() == ["Cube"]
    assert steps > 8 and not obj.modifiers and [len(cut.chips) for cut in job.result] == [1, 1]


@pytest.mark.every_version
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_backup_brings_back_the_modifiers_that_a_cut_applied(scene, is_shared):
    handle, obj = add("plane", location=(0, 0, 9)), add("cube")
    twin = obj.copy() if is_shared else None
    obj.modifiers.new("Detail", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Detail")
    obj.modifiers.new("Off", "BEVEL").show_viewport = False
    hook = obj.modifiers.new("Hook", "HOOK")
    hook.object = handle
    hook.vertex_indices_set([0, 1])
    handle.location.x = 0.3
    obj.modifiers.new("Row", "ARRAY").driver_add("count").driver.expression = "3"
    points, names = seen(obj)[0], (bpy.data.objects.keys(), bpy.data.meshes.keys())

    order, backup = obj.modifiers.keys(), ObjectBackup(obj)
    cut = sw.carve_dent(obj, points[-1], (0, 0, -1), 0.5, modifiers="apply")
    assert sorted(cut.applied) == ["Detail", "Hook", "Row"]
    backup.restore()
    assert obj.modifiers.keys() == order
    assert seen(obj)[0] == pytest.approx(points) and len(obj.animation_data.drivers) == 1
    assert (bpy.data.objects.keys(), bpy.data.meshes.keys()) == names
    assert not twin or twin.data == obj.data


def test_a_stroke_in_several_meshes_makes_one_report(scene, capfd):
    targets = [{"name": add("monkey", location=(x, 0, 0)).name} for x in (0, 3)]
    for obj in bpy.data.objects:
        obj.modifiers.new("Smooth", "SUBSURF")
    bpy.ops.stonewright.sword(targets=targets, point=(0, -1, 0.25), direction=(0, 1, 0))
    (report,) = [line for line in capfd.readouterr().out.splitlines() if "open here" in line]
    assert "Applied Smooth on 2 meshes. 'Suzanne' (and 1 more) is open" in report


def test_objects_that_share_a_mesh_are_cut_and_restored_together(scene):
    twins = [add("cube"), add("cube")]
    twins[1].data = twins[0].data
    backups = [ObjectBackup(obj) for obj in twins]
    make_cuts([(obj, partial(sw.carve_dent, obj, (0, 0, 1), (0, 0, -1), 1)) for obj in twins])
    assert volume(twins[0]) == volume(twins[1]) < 8
    ObjectBackup.restore_all(backups)
    assert twins[0].data == twins[1].data and volume(twins[0]) == pytest.approx(8)
