"""Check Kit names open seams, and only those."""

import bmesh
import bpy
import numpy as np
import pytest
import stonewright as sw
from kit_checks import CONE, TOWER, add_block, editing, open_edges
from stonewright.geometry.kits import seams
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.town import seams as prism_seams


def sides(problems):
    return {(problem.piece, problem.side) for problem in problems}


def test_the_built_in_modules_meet_in_every_turn_and_mirror(kit):
    meetings = list(prism_seams._meetings(HARBOR, {}))
    assert len(meetings) > 60
    for near, far in meetings:
        assert not any(len(seams.left_open(near[0].edges, other.edges)) for other in far)
    assert kit.check() == []


def test_changes_that_keep_seams_are_not_reported(kit):
    for (obj,) in kit.modules.values():
        with editing(obj) as mesh:
            bmesh.ops.subdivide_edges(mesh, edges=list(mesh.edges)[::3], cuts=2)
            bmesh.ops.poke(mesh, faces=mesh.faces[:2], offset=0.2)
        add_block(obj, at=(0, -1.15, 0))  # through the front side and the floor
    kit.modules[CONE][0].modifiers.new("Triangles", "TRIANGULATE")
    assert kit.check() == []


@pytest.mark.parametrize(
    ("x", "z", "side"),
    [
        (-1, 1.512, "left side"),
        (1, 1.512, "right side"),
        (-0.75, 0, "floor"),
        (0.75, 3.6, "ceiling"),
    ],
)
def test_a_moved_vertex_is_named_by_its_side_and_marked(town, kit, x, z, side):
    (obj,) = kit.modules[TOWER]
    vertex = min(obj.data.vertices, key=lambda v: abs(v.co.x - x) + abs(v.co.z - z))
    vertex.co.y -= 0.2
    (problem,) = kit.check()
    assert (problem.piece, problem.side, problem.object) == (TOWER, side, obj)
    assert all(word in str(problem) for word in (TOWER, side, problem.neighbors[0]))
    marks = bpy.data.objects["Gaps"]
    assert marks.parent == obj.parent and marks.hide_render
    assert min((mark.co - vertex.co).length for mark in marks.data.vertices) < 0.3
    kit.apply()
    assert open_edges(town) > 0
    kit.reset(TOWER)
    assert kit.check() == [] and "Gaps" not in bpy.data.objects


def test_only_the_faulty_variant_is_blamed(kit):
    add_block(kit.modules[CONE][0])
    variant = kit.add_variant(CONE)
    variant.location.z = 0.1
    problems = kit.check()
    assert {problem.object for problem in problems} == {variant}
    assert sides(problems) == {(CONE, side) for side in ("left side", "right side", "floor")}
    assert variant.name in str(problems[0])


def test_a_seam_that_is_changed_on_all_modules_is_closed_until_one_is_forgotten(town, kit):
    for name, (obj,) in kit.modules.items():
        for vertex in obj.data.vertices:
            if name.startswith("sea") and vertex.co.z < -1:
                vertex.co.z -= 1
    assert kit.check() == []
    kit.apply()
    assert open_edges(town) == 0
    kit.reset("sea-quay-quay-quay")
    assert {problem.neighbors for problem in kit.check()} == {("sea-quay-quay-quay",)}


def test_the_check_agrees_with_a_dense_random_town(scene):
    """Whenever the welded shell opens, the check has said so, and the other way round."""
    random = np.random.default_rng(4)
    town = sw.Town.create(sw.make_grid([(-26, -26), (26, -26), (26, 26), (-26, 26)]))
    town.settings.skipped_rules = {"TRIM", "LIFE", "OPENINGS", "BEACHES", "STILTS"}
    inner = np.flatnonzero(~town.grid.outer).tolist()
    town.fill((v, layer) for v in inner for layer in range(3) if random.random() < 0.5)
    kit, verdicts = sw.Kit.create(town), []
    for name in random.choice([name for name in kit.modules if len(set(name.split("-"))) > 2], 8):
        vertices = kit.modules[name][0].data.vertices
        vertex = vertices[int(random.integers(len(vertices)))]
        vertex.co.z += 0.05
        kit.apply()
        verdicts.append(open_edges(town) > 0)
        assert {problem.piece for problem in kit.check()} == ({name} if verdicts[-1] else set())
        vertex.co.z -= 0.05
    assert any(verdicts)


def test_a_loose_model_is_pointed_out_unless_a_modifier_uses_it(kit):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    kit.collection.objects.link(cube)
    assert [problem.object for problem in kit.check()] == [cube]
    kit.props["door"][0].modifiers.new("Cut", "BOOLEAN").object = cube
    assert kit.check() == []
