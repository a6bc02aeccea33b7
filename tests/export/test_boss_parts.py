"""A boss arrives as closed parts, and with its states as data."""

import json

import bmesh
import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from clip_checks import gap, show, triangles
from export_checks import errors_in, state_of_file
from gltf_player import GltfPlayer
from rigs import soldier

pytestmark = pytest.mark.usefixtures("scene")


def in_parts(boss, folder, **options):
    """The file, and the name of each part's node."""
    file = GltfPlayer(sw.export(boss, folder / "boss.glb", boss_parts=True, **options)[0])
    extras = {node["name"]: node.get("extras", {}) for node in file.json["nodes"]}
    return file, {e["part"]: name for name, e in extras.items() if e.get("stonewright") == "part"}


def solid(corners):
    return trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners))


def ball():
    """A smooth boss without a rig, whose top is a part."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=12, ring_count=8, location=(1, 2, 3))
    obj = bpy.context.object
    obj.data.shade_smooth()
    top = [vertex.index for vertex in obj.data.vertices if vertex.co.z > 0.1]
    obj.vertex_groups.new(name="top").add(top, 1, "REPLACE")
    return sw.Boss.create(obj)


@pytest.mark.every_version
def test_a_wounded_golems_parts_are_closed_and_make_the_whole(tmp_path):
    boss = sw.Boss.create_golem()
    boss.hit((0.7, -1.4, 4.7), (0, 1, 0))
    boss.object["loot"] = 5
    before = state_of_file()
    file, nodes = in_parts(boss.object, tmp_path)
    assert state_of_file() == before and errors_in(tmp_path / "boss.glb") == []
    assert set(nodes) == set(boss.part_health) and nodes["left arm"] == "Golem Left Arm"
    assert {n["extras"]["loot"] for n in file.json["nodes"] if n["name"] in nodes.values()} == {5}
    show(boss.rig, bpy.data.actions["Golem Slam Left"], 15)
    parts = [file.surface(15 / 24, "Golem Slam Left", [name])[0] for name in nodes.values()]
    whole = triangles([boss.object])
    assert all(solid(part).is_volume for part in parts)
    assert sum(solid(part).volume for part in parts) == pytest.approx(solid(whole).volume, rel=2e-3)
    assert gap(np.concatenate(parts), whole) < 1e-3


def test_a_boss_without_a_rig_keeps_its_shading_and_gives_the_rest_a_mesh(tmp_path):
    boss = ball()
    before = state_of_file()
    file, nodes = in_parts(boss, tmp_path, collision=True)
    assert state_of_file() == before
    assert nodes == {"top": "Sphere Top", None: "Sphere Rest"}
    for name in nodes.values():
        corners, normals, materials = file.surface(0, only=[name])
        is_cap = materials == "Marble"
        assert solid(corners).is_volume and np.allclose(np.abs(normals[is_cap][..., 2]), 1)
        assert np.allclose(normals[~is_cap], corners[~is_cap] - (1, 2, 3), atol=0.03)
    with pytest.raises(sw.StonewrightError, match="boss_parts"):
        sw.export(boss, tmp_path / "boss.stl", boss_parts=True)
    boss.object.modifiers.new("Remesh", "REMESH").mode = "BLOCKS"
    with pytest.raises(sw.StonewrightError, match="'Sphere' loses its parts"):
        in_parts(boss, tmp_path)


def test_props_go_with_their_parts_and_an_open_sleeve_is_capped(tmp_path):
    rig = soldier()
    arm = bpy.data.objects["Arm.R"].data
    (editable := bmesh.new()).from_mesh(arm)
    editable.faces.remove(list(editable.faces)[-2])  # its end in the shoulder
    editable.to_mesh(arm)
    file, nodes = in_parts(sw.Boss.create(rig), tmp_path)
    parts = {part: file.surface(0.3, "Wave", [name]) for part, name in nodes.items()}
    assert set(parts["right arm"][2]) == {"Arm.R", "Sword", "Gem", "Marble"}
    assert set(parts["head"][2]) == {"Head", "Helmet"} and set(parts["torso"][2]) >= {"Cape"}
    assert solid(parts["right arm"][0]).is_volume


def test_a_baked_fight_is_not_split_and_its_fbx_prints_no_warning(scene, tmp_path, capfd):
    boss = ball()
    boss.hit((1, 1, 3), (0, 1, 0), frame=2)
    boss.bake()
    scene.frame_end = 4
    with pytest.warns(sw.StonewrightWarning, match="baked fight arrives whole"):
        (path,) = sw.export(boss, tmp_path / "fight.fbx", boss_parts=True)
    assert "WARNING" not in capfd.readouterr().out
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.fbx_import(filepath=str(path))
    chips = [obj for obj in bpy.data.objects if "Chip" in obj.name]
    assert len(chips) > len({chip.data for chip in chips})
    assert all("Marble" in chip.material_slots for chip in chips)


def next_state(data, state, health, lost, hits):
    """What a game would do with the extras, by the manual."""

    def holds(condition):
        match condition["kind"]:
            case "health":
                return health[None] <= condition["at_most"]
            case "part_health":
                return health[condition["part"]] <= condition["at_most"]
            case "lost":
                return condition["part"] in lost
        return {"hits": hits, "seconds": 0}[condition["kind"]] >= condition["at_least"]

    tried = [t for source in (state, None) for t in data["transitions"] if t["from"] == source]
    return next((each["to"] for each in tried if all(map(holds, each["when"]))), state)


def test_the_extras_are_enough_to_run_the_states(tmp_path):
    boss = sw.Boss.create_golem()
    boss.add_state("dazed", speed=0, warning=0)
    boss.add_transition("fighting", "dazed", part_health={"torso": 0.995}, hits=1)
    sw.export(boss, tmp_path / "boss.gltf")
    nodes = json.loads((tmp_path / "boss.gltf").read_text())["nodes"]
    (data,) = [node["extras"] for node in nodes if node["name"] == "Golem Rig"]
    assert list(data["states"]) == boss.states.keys() and data["start"] == boss.state
    clips = {each["clip"] for each in (*data["states"].values(), *data["attacks"])}
    assert clips - {None} == set(data["clips"])
    seen = [boss.state]
    for point, options in (
        ((0.7, -1.4, 4.7), {}),
        ((-0.6, -1.3, 4.2), {"weapon": "pick"}),
        ((2.1, -1, 4.7), {"weapon": "sword", "size": 2.2, "edge": (0, 0, 1)}),
    ):
        boss.hit(point, (0, 1, 0), **options)
        health = boss.part_health | {None: boss.health}
        seen.append(next_state(data, seen[-1], health, boss.lost_parts, hits=1))
        assert seen[-1] == boss.state
    assert len(set(seen)) == 4
