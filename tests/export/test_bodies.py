"""Pieces as rigid bodies, read back from the file. tests/godot/ lets them fall."""

import bpy
import pytest
import stonewright as sw
from export_checks import Glb, as_manifold, as_trimesh, errors_in, meshes_in

STONE = 2600  # kilograms in a cubic meter


@pytest.fixture
def pieces(scene):
    """A ball in pieces over a floor, stretched and mirrored."""
    scene.frame_end = 12
    bpy.ops.mesh.primitive_plane_add(size=20)
    bpy.ops.mesh.primitive_uv_sphere_add(location=(3, 1, 4), rotation=(0.3, 0, 1))
    ball = bpy.context.object
    ball.scale = (-1, 1.5, 2)
    return [ball, *sw.fracture(ball, 5).pieces]


def bodies_in(path):
    nodes = Glb(path).nodes.items()
    return {name: n for name, n in nodes if n.get("extras", {}).get("stonewright") == "body"}


@pytest.mark.parametrize("unit", [1, 0.1])
def test_each_piece_is_a_convex_body_with_the_mass_of_stone(scene, pieces, tmp_path, unit):
    scene.unit_settings.scale_length = unit
    (path,) = sw.export(scene, tmp_path / "level.glb", engine="unity", collision=True)
    bodies, meshes = bodies_in(path), meshes_in(path)
    assert set(bodies) == {piece.name for piece in pieces} and "Plane Collision" in meshes
    for piece in pieces:
        body, shown, hull = (
            bodies[piece.name],
            as_trimesh(piece).apply_scale(unit),
            meshes[f"{piece.name} Collision"],
        )
        assert body["extras"]["mass"] == pytest.approx(STONE * shown.volume, 1e-3)
        assert body["extras"]["asleep"] and body.get("scale", [1] * 3) == pytest.approx([1] * 3)
        x, up, back = body["translation"]
        assert (x, -back, up) == pytest.approx(shown.center_mass, abs=1e-3)
        assert meshes[f"{piece.name} Mesh"].bounds == pytest.approx(shown.bounds, abs=1e-3)
        assert hull.is_volume and len(hull.faces) <= 255
        assert hull.volume == pytest.approx(as_manifold(hull).hull().volume(), 1e-3)
        assert 0.9 < hull.volume / as_manifold(shown).hull().volume() < 1.001
        assert hull.center_mass == pytest.approx(shown.center_mass, abs=0.05 * unit)


def test_godot_gets_the_start_of_a_simulation_in_place_of_its_keys(scene, pieces, tmp_path):
    sw.make_rigid(pieces, density=500, strength=0)
    bpy.ops.object.empty_add(location=(0.5, 0, 0))
    bpy.context.object.parent = pieces[0]
    options = {"path": tmp_path / "level.glb", "collision": True}
    before = Glb(*sw.export(scene, engine="unity", **options)).nodes
    for frame in range(1, 13):
        scene.frame_set(frame)
    path, *_ = sw.export(scene, engine="godot", **options)
    file, bodies = Glb(path), bodies_in(path)
    assert errors_in(path) == [] and "animations" not in file.json
    shapes = file.json["extensions"]["OMI_physics_shape"]["shapes"]
    assert len(shapes) == len(bodies) == len(pieces)
    for piece in pieces:
        body = bodies[piece.name]
        motion = body["extensions"]["OMI_physics_body"]["motion"]
        assert motion["mass"] == pytest.approx(piece.rigid_body.mass, 1e-4)
        assert not body["extras"]["asleep"]
    for name in (*bodies, "Empty"):
        assert file.nodes[name]["translation"] == pytest.approx(
            before[name]["translation"], abs=1e-3
        )

    now = bodies_in(sw.export(scene, engine="godot", animation=False, **options)[0])
    assert now["Sphere"]["translation"][1] == pytest.approx(pieces[0].matrix_world[2][3], abs=0.01)
    assert now["Sphere"]["translation"][1] < before["Sphere"]["translation"][1] - 0.3
    (path,) = sw.export(scene, **options)
    assert not bodies_in(path) and "animations" in Glb(path).json


def test_unreal_gets_hulls_that_are_named_after_their_meshes(scene, pieces, tmp_path):
    names = [piece.name for piece in pieces]
    with bpy.context.temp_override(object=pieces[0], active_object=pieces[0]):
        bpy.ops.rigidbody.object_add(type="PASSIVE")
    (path,) = sw.export(pieces, tmp_path / "ball", engine="unreal", collision=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(path))
    assert [child.name for child in bpy.data.objects[names[0]].children] == ["Sphere Collision"]
    for body in map(bpy.data.objects.get, names[1:]):
        shown, hull = body.children
        assert hull.name == f"UCX_{shown.name}_00" and body["mass"] > 100


def test_a_bosss_debris_is_bodies_and_the_boss_is_none(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 1))
    boss = sw.Boss.create(bpy.context.object)
    boss.hit((0, -1, 1), (0, 1, 0))
    path, *_ = sw.export(boss, tmp_path / "boss", engine="godot", collision=True, animation=False)
    assert bodies_in(path) and set(bodies_in(path)) <= {obj.name for obj in boss.debris}
