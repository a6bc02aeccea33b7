"""Godot lists and plays a character's clips, and takes a boss apart without a hole showing."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import stonewright as sw
from clip_checks import empty, show
from godot.engine import COMPATIBILITY, Project
from rigs import hang, soldier

pytestmark = pytest.mark.godot
SOLDIERS = ["Idle", "Sword Attack", "Walking", "Wave"]


@pytest.fixture(scope="module")
def cast(empty_file, tmp_path_factory):
    """A project with a golem in parts, and with the open file's soldier and golem."""
    project = Project(tmp_path_factory.mktemp("cast"))
    bpy.ops.wm.read_homefile(filepath=empty_file)
    sw.export(sw.Boss.create_golem(), project.folder / "golem.glb", engine="godot", boss_parts=True)
    bpy.ops.wm.read_homefile(filepath=empty_file)
    rig, golem = soldier(), sw.Boss.create_golem(location=(9, 0, 0))
    rig.parent, rig["team"] = empty("Post", location=(1, 2, 3)), "red"
    hang(empty("Holster", location=(0.3, 0, 0.8)), "Holster", rig, "thigh.L")
    hang(empty("Fist", location=(2.5, 0, 2)), "Fist", golem.rig, golem.rig.data.bones[5].name)
    sw.export(bpy.context.scene, project.folder / "cast.glb", engine="godot")
    project.import_files()
    return SimpleNamespace(project=project, rig=rig, golem=golem)


def test_each_character_plays_its_own_clips(cast):
    project, rig, golem = cast.project, cast.rig, cast.golem
    golems = sorted(action.name for action in bpy.data.actions if "Golem" in action.name)
    # "Wave" keys no leg, which must not stay where the attack has left it.
    turns = [(rig, "Post/Rig", clip) for clip in ("Walking", "Sword Attack", "Wave")]
    turns += [(golem.rig, "Golem Rig", clip) for clip in golems]
    steps = [
        {"player": f"{p}/AnimationPlayer", "clip": clip, "seconds": 1 / 3} for _, p, clip in turns
    ]
    question = {"scene": "res://cast.glb", "steps": steps, "nodes": ["Holster", "Sword", "Fist"]}
    found = project.run("clips.gd", question)

    assert sorted(found["players"]["AnimationPlayer"]) == sorted(SOLDIERS + golems)
    assert sorted(found["players"]["Golem Rig/AnimationPlayer"]) == golems and len(golems) == 11
    assert found["players"]["Post/Rig/AnimationPlayer"] == {
        name: {"seconds": pytest.approx(20 / 24), "loops": name in ("Idle", "Walking")}
        for name in SOLDIERS
    }
    for (owner, _, clip), places in zip(turns, found["places"], strict=True):
        action = bpy.data.actions[clip]
        show(owner, action, action.frame_range[0] + 8)
        for name in ("Holster", "Sword") if owner == rig else ("Fist",):
            expected = bpy.data.objects[name].matrix_world.translation
            slack = 0.02 if owner == rig else 0.07  # 1% of the height: Godot thins out keys.
            assert np.allclose(places[name], expected, atol=slack), (clip, name)
    assert found["extras"]["Rig"]["team"] == "red"
    assert found["extras"]["Golem Rig"]["states"]["crawling"]["clip"] == "Golem Crawl"


def test_a_part_is_hidden_or_detached_and_no_hole_shows(cast):
    question = {"scene": "res://golem.glb", "clip": "Golem Slam Left", "detach": "left arm"}
    found = cast.project.run("parts.gd", question | {"size": 9}, renderer=COMPATIBILITY)
    assert set(found["alone"]) == set(cast.golem.part_health)
    for pixels in (found["whole"], *found["alone"].values()):
        # Bent joints show up to 4 pixels of backs. Without caps, a part shows 46 or more.
        assert pixels["front"] > 500 and pixels["back"] < 10
    assert found["detached"] == pytest.approx(found["alone"]["left arm"], abs=5)
    assert found["fall"] > 1
