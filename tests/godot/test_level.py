"""The hilltown demo as a level in Godot, walked by the project's own capsule with real physics."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import Glb
from gltf_player import GltfPlayer
from godot.engine import COMPATIBILITY, Project
from hills import stairs_of
from stonewright.demos import hilltown, statue_models
from stonewright.geometry.town.stairs import StairForm
from stonewright.scene.export.look import baking

pytestmark = pytest.mark.godot

SAFE_FALL = 1.0  # meters. A quay is 1.8 m over the water, and a terrace 3.6 m over the next.


@pytest.fixture(scope="module")
def level(empty_file, tmp_path_factory):
    """The imported project, and what the tests need to know of its town, in Blender's axes.

    Beside the level lies "statue.glb", a hare in pieces that stands on its road.
    """
    project = Project(tmp_path_factory.mktemp("level"))
    (project.folder / "project.godot").unlink()
    bpy.ops.wm.read_homefile(filepath=empty_file)
    hilltown.build()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(baking, "_MOST_PIXELS", 64)  # No test here looks at the ground's colors.
        sw.export_godot_project(bpy.context.scene, project.folder)
    markers, path = {}, project.folder / "level" / "level.glb"
    worlds = GltfPlayer(path).named_worlds()
    for name, node in Glb(path).nodes.items():
        if extras := node.get("extras"):
            markers.setdefault(extras.get("stonewright"), []).append((worlds[name][:3, 3], extras))
    town = sw.Town(bpy.data.objects["Hill Town"])
    graph, stairs = town.walk_graph(), stairs_of(town)
    ways = {cell: graph.points[(graph.cells == cell).all(axis=1)] for cell in stairs}
    ((spawn, _),) = markers["spawn"]
    found = SimpleNamespace(
        project=project,
        markers=markers,
        spawn=spawn,
        graph=graph,
        trees=len(sw.Terrain(bpy.data.objects["Terrain"]).trees),
        road=sw.Terrain(bpy.data.objects["Terrain"]).road,
        stairs=[(each.form, ways[cell][int(not each.blocks) :]) for cell, each in stairs.items()],
        masses=export_statue(spawn, project.folder / "statue.glb"),
    )
    project.import_files()
    return found


def export_statue(place, path):
    """Bonded pieces, and a ball that is keyed to pass through them. Gives their masses."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 24
    bpy.ops.mesh.primitive_plane_add(size=6, location=place)
    hare = statue_models.hare()
    hare.location = place + (0, 0, -min(corner[2] for corner in hare.bound_box))
    pieces = [hare, *sw.fracture(hare, 24).pieces]
    bpy.ops.mesh.primitive_ico_sphere_add(radius=0.7)
    ball = bpy.context.object
    for frame, x in ((1, -3), (24, 3)):
        ball.location = place + (x, 0, 1.4)
        ball.keyframe_insert("location", frame=frame)
    sw.make_rigid(pieces, against=ball)
    sw.export([*pieces, ball], path, engine="godot", collision=True)
    return {piece.name.replace(".", "_"): piece.rigid_body.mass for piece in pieces}


def walk(level, routes, seconds, **more):
    question = {"routes": [np.array(each).tolist() for each in routes], "seconds": seconds}
    return level.project.run("walk.gd", question | more)


def gap(trace, place):
    return np.linalg.norm(np.array(trace) - place, axis=1).min()


def test_a_capsule_walks_from_the_road_through_the_gate_and_up_to_the_hall(level):
    (door,) = [place for place, extras in level.markers["door"] if extras["kind"] == "hall"]
    newels = [way[1:9].mean(axis=0).tolist() for f, way in level.stairs if f == StairForm.SPIRAL]
    (found,) = walk(level, [(level.spawn, door)], 120, newels=newels)
    trace = found["trace"]
    assert gap(level.road, trace[0]) < 0.3 and gap(level.graph.points, trace[0]) > 8
    assert found["arrived"] and gap(trace[-1:], door) < 1 and found["fall"] < SAFE_FALL
    assert min(gap(trace, place) for place, _ in level.markers["gate"]) < 2
    assert sum(gap(trace, way[len(way) // 2]) < 1 for _, way in level.stairs) >= 3


def test_it_climbs_all_stairs_and_comes_down_again(level):
    assert {form for form, _ in level.stairs} == set(StairForm)
    found = walk(level, [[*way, *way[-2::-1]] for _, way in level.stairs], 15)
    for each, (_, way) in zip(found, level.stairs, strict=True):
        assert each["arrived"] and each["fall"] < SAFE_FALL
        assert gap(each["trace"], way[-1]) < 0.5 and gap(each["trace"][-1:], way[0]) < 0.6


def test_it_cannot_fall_off_a_quay_or_a_terrace(level):
    """It walks straight ahead from each floor of the quay, and from some of the higher ones."""
    graph = level.graph
    floors = np.unique(graph.cells, axis=0, return_index=True)[1]
    is_quay = graph.cells[floors, 1] == 0
    starts = graph.points[[*floors[is_quay].repeat(3), *floors[~is_quay][::3]]]
    angles = np.arange(len(starts)) * 2.1
    ends = starts + 6 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    found = walk(level, zip(starts, ends, strict=True), 2)
    assert is_quay.sum() > 30 and sum(not each["arrived"] for each in found) > len(found) / 2
    assert max(each["fall"] for each in found) < SAFE_FALL
    assert min(point[2] for each in found for point in each["trace"]) > hilltown.SEA_LEVEL - 0.3


def test_it_takes_under_300_draw_calls_from_the_street(level):
    """Across the town and the forest: from the road, the highest street and each of its ends."""
    points = level.graph.points
    middle, ends = points.mean(axis=0), [*points[:, :2].argmin(axis=0), *points.argmax(axis=0)]
    eyes = np.array([level.spawn, *points[ends]]) + (0, 0, 1.7)
    views = [
        {"eye": eye.tolist(), "target": [*middle[:2], eye[2]], "lens": 13, "path": f"{number}.png"}
        for number, eye in enumerate(eyes)
    ]
    scenes = ["res://level/level.glb", "res://level/sky.tscn"]
    question = {"size": [160, 90], "scenes": scenes, "views": views}
    calls = level.project.run("pictures.gd", question, renderer=COMPATIBILITY, has_pixels=False)
    assert len(calls) == 6 and all(50 < count < 300 for count in calls.values()), calls


def test_every_tree_is_an_instance_and_simpler_meshes_take_over_in_turn(level):
    found = level.project.run("tiles.gd")
    assert found["instances"] == level.trees
    for name, distances in found["distances"].items():
        assert distances == sorted(distances) and min(distances, default=101) > 100
        assert distances or not ("Forest" in name or "Town" in name)


def test_a_shattered_statue_stands_until_it_is_hit_and_then_falls_apart(level):
    bodies = level.project.run("fall.gd", "res://statue.glb")
    assert {name: body["mass"] for name, body in bodies.items()} == pytest.approx(
        level.masses, 1e-4
    )
    for body in bodies.values():
        assert sorted(body["parts"]) == ["ConvexPolygonShape3D", "MeshInstance3D"]
    start, waiting, end = np.array([body["places"] for body in bodies.values()]).swapaxes(0, 1)
    assert waiting == pytest.approx(start, abs=1e-3)
    assert np.ptp(end[:, :2], axis=0).max() > 2 * np.ptp(start[:, :2], axis=0).max()
    assert np.median(end[:, 2]) - level.spawn[2] < 0.7 < np.median(start[:, 2]) - level.spawn[2]
    assert end[:, 2].min() > level.spawn[2] - 5  # None has fallen through the ground.
