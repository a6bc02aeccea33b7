"""An exported project is played in Godot, with simulated keys."""

import bpy
import numpy as np
import pytest
import stonewright as sw
import trimesh
from export_checks import Z_UP, small_town
from godot.engine import COMPATIBILITY, Project
from PIL import Image
from stonewright.scene.export.godot.sky import sky_scene

pytestmark = pytest.mark.godot

BLOCK, RAMP, KERB, WALL = 94.0, 100.0, 110.0, 120.0  # along x, each on a floor whose top is at 0
LAKE = 200.0  # along x. Its surface is at 0, and its bed falls to the east.


def add_box(name, location, size, tilt=0.0):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, rotation=(tilt, 0, 0))
    bpy.context.object.name, bpy.context.object.scale = name, size


@pytest.fixture(scope="module")
def project(empty_file, tmp_path_factory):
    """A small town, and far beside it things to climb and push, to the north of y = 0."""
    bpy.ops.wm.read_homefile(filepath=empty_file)
    small_town()
    add_box("Yard", (KERB, 0, -0.5), (40, 40, 1))
    add_box("Ramp", (RAMP, 0, -0.1), (4, 30, 0.2), np.radians(40))
    add_box("Kerb", (KERB, 10, 0.15), (4, 20, 0.3))
    add_box("Wall", (WALL, 10, 0.6), (4, 20, 1.2))
    bpy.ops.mesh.primitive_cube_add(size=0.7, location=(BLOCK, 0, 0.35))
    sw.make_rigid(bpy.context.object, density=500)
    slope = np.tile(np.linspace(1, 0, 8), (8, 1))
    lake = sw.Terrain.create(slope, size=30, height=6, resolution=16, water="LAKES")
    lake.water_level, lake.object.location = 4, (LAKE, 0, -4)
    sw.apply_look(bpy.context.scene, hour=14, clouds=0)
    file, *_ = sw.export_godot_project(bpy.context.scene, tmp_path_factory.mktemp("game") / "é 1")
    project = Project(file.parent)
    project.import_files()
    return project


@pytest.fixture(scope="module")
def played(project):
    yard = {"at": (RAMP + 5, -10, 0), "frames": 30}
    moves = {
        "start": {"frames": 30},
        **{key: yard | {"keys": key.split()} for key in ("W", "A", "S", "D", "Up", "W Shift")},
        "jump": yard | {"keys": ["Space"], "frames": 60},
        "ramp": {"at": (RAMP, -2, 0), "keys": ["W"], "frames": 120},
        "kerb": {"at": (KERB, -2, 0), "keys": ["W"], "frames": 90},
        "to the wall": {"at": (WALL, -2, 0), "keys": ["W"], "frames": 60},
        "wall": {"keys": ["W", "Space"], "frames": 90},
        "push": {"at": (BLOCK, -2, 0), "keys": ["W"], "frames": 120},
        "wade": {"at": (LAKE - 8, 0, 1), "turn": -np.pi / 2, "keys": ["W", "Shift"], "frames": 180},
        "wade back": {"keys": ["S"], "frames": 150},
        "fall in": {"at": (LAKE + 12, 0, 1), "frames": 60},
        "fall": {"at": (300, 0, 0), "frames": 300},
    }
    return dict(zip(moves, project.run("play.gd", list(moves.values())), strict=True))


def test_the_walker_stands_at_the_spawn_point_and_returns_after_a_fall(project, played):
    graph = trimesh.load_scene(project.folder / "level/level.glb").graph
    spawn = Z_UP @ graph["Spawn"][0]
    for state in (played["start"], played["fall"]):
        assert state["stands"] and np.allclose(state["feet"], spawn[:3, 3], atol=0.1)
        assert np.allclose(state["view"], -spawn[:3, 2], atol=0.01)
    assert min(played["fall"]["heights"]) < -10 and "Floor" not in played["start"]["nodes"]


def test_keys_act_by_their_places(played):
    ways = {"W": (0, 2), "A": (-2, 0), "S": (0, -2), "D": (2, 0), "Up": (0, 2), "W Shift": (0, 4)}
    for key, way in ways.items():
        assert np.allclose(np.subtract(played[key]["feet"][:2], (RAMP + 5, -10)), way, atol=0.5)
    assert 0.6 < max(played["jump"]["heights"]) < 0.8 and played["jump"]["stands"]


def test_the_walker_climbs_ramps_and_kerbs_but_no_parapet(played):
    assert played["ramp"]["feet"][2] > 3 and played["ramp"]["stands"]
    assert played["kerb"]["feet"][1] > 3 and np.isclose(played["kerb"]["feet"][2], 0.3, atol=0.02)
    assert played["wall"]["feet"][1] < 0 and max(played["wall"]["heights"]) > 0.6


def test_the_walker_pushes_a_rigid_body_along(played):
    x, y, _ = played["push"]["feet"]
    assert y > 1.5 and abs(x - BLOCK) < 0.4 and max(played["push"]["heights"]) < 0.1


def test_the_walker_wades_up_to_its_chest_and_returns_to_land_if_it_falls_in(played):
    wade, back, fall = (played[name] for name in ("wade", "wade back", "fall in"))
    assert min(wade["heights"]) > -1.3 and wade["feet"][2] < -1 and back["feet"][2] > 0
    assert -1.8 < min(fall["heights"]) < -1.3 and np.allclose(fall["feet"], back["feet"], atol=0.2)


def test_the_nearest_lamps_are_lit_at_night_only(project, played, scene):
    graph = trimesh.load_scene(project.folder / "level/level.glb").graph
    lamps = np.array([(Z_UP @ graph[name][0])[:3, 3] for name in graph.nodes if " Lamp " in name])
    sky = project.folder / "level/sky.tscn"
    by_day = sky.read_bytes()
    sw.apply_look(scene, hour=22, clouds=0)
    sky.write_text(sky_scene(scene))
    (state,) = project.run("play.gd", [{"at": tuple(lamps[0]), "frames": 3}])
    sky.write_bytes(by_day)
    assert not played["start"]["lights"] and len(state["lights"]) == min(len(lamps), 8)
    assert np.allclose(state["lights"][0], lamps[0], atol=0.01)


def test_the_window_shows_the_level_and_the_mouse_turns_the_view(project):
    picture = project.folder / "view.png"
    moves = [
        {"frames": 1, "picture": str(picture)},
        {"at": (KERB, -10, 0), "mouse": (200, -100), "frames": 2},
        {"keys": ["Escape"], "frames": 2},
        {"mouse": (200, 0), "frames": 2},
    ]
    small = (*COMPATIBILITY, "--resolution", "320x200")
    _, turned, _, freed = project.run("play.gd", moves, renderer=small)
    east, north, up = turned["view"]
    assert 0.3 < east < north and up > 0.2 and freed["view"] == turned["view"]
    with Image.open(picture) as image:
        assert np.asarray(image.convert("L")).std() > 15


def test_the_editor_shows_the_level_of_a_later_export(project, played, scene):
    """The new level has no ground, so the walker gets a floor."""
    bpy.ops.mesh.primitive_cone_add(location=(0, 0, 6))
    sw.export_godot_project(scene, project.folder)
    project.start("--headless", "--import")
    (state,) = project.run("play.gd", [{"frames": 30}])
    assert "Kerb" in played["start"]["nodes"] and "Kerb" not in state["nodes"]
    assert "Cone" in state["nodes"] and state["stands"] and abs(state["feet"][2] - 5) < 0.05
