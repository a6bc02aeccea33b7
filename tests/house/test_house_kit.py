"""An artist's own pieces in a house."""

import bmesh
import bpy
import numpy as np
import pytest
import stonewright as sw
from house_checks import assert_house_solved, is_whole
from kit_checks import add_block, editing
from stonewright.geometry.styles.crooked import CROOKED
from towns import shown

TOWER = [(0, 0, z) for z in range(4)]


@pytest.fixture
def house(scene):
    house = sw.House.create(seed=1)
    house.fill([*TOWER, (1, 0, 0), (1, 0, 1)])
    return house


@pytest.fixture
def kit(house):
    return sw.Kit.create(house)


def names(house):
    return [piece.name for piece in house.pieces]


def faces_in(house, material):
    meshes = [obj.data for obj in house.object.instance_collection.objects]
    return sum(m.materials[face.material_index] == material for m in meshes for face in m.polygons)


def without_roofs(kit):
    for name in kit.modules:
        if (0, 0, 1) in kit.marks(name).covers:
            kit.set_weight(name, 0)


def test_an_untouched_kit_changes_nothing(house):
    before, kit = shown(house), sw.Kit.create(house)
    assert len(kit.modules) >= 30 and kit.check() == []
    kit.apply()
    assert kit.changed == [] and np.array_equal(shown(house), before)


def test_a_changed_model_is_built_in_place_with_its_material(house, kit):
    copper, pieces = bpy.data.materials.new("Copper"), house.pieces
    add_block(kit.modules["plinth"][0], copper, at=(0, 1.6, -1))
    kit.apply()
    assert house.pieces == pieces
    assert faces_in(house, copper) >= 6 * names(house).count("plinth") > 0


def test_a_new_piece_goes_only_where_its_marks_allow_and_survives_reopening(house, kit, tmp_path):
    new = kit.add_variant("wall", weight=1e6)
    kit.set_marks(new, filled=[(0, 0, 0), (0, 0, -1)], ground=[(0, 0, -2)])
    kit.apply()
    house.reroll()
    placed = [piece for piece in house.pieces if piece.name == "wall (2)"]
    assert len(placed) >= 4 and {piece.cell[2] for piece in placed} == {1}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kit.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "kit.blend"))
    house = sw.House(bpy.data.objects["House"])
    house.add((0, 1, 1))
    assert_house_solved(house, CROOKED.compiled(house.kit.settings.read_snapshot()).rules.pieces)
    house.kit = None
    assert_house_solved(house)
    assert is_whole(house)


def test_a_weight_of_zero_takes_a_piece_out(house, kit):
    assert "corner post" in names(house)
    kit.set_weight("corner post", 0)
    kit.apply()
    assert "corner post" not in names(house)


def test_a_wall_of_one_face_is_cut_to_bend_like_the_built_in_one(house, kit):
    house.settings.wobble = 1
    kit.set_weight("wall", 1e6)
    kit.apply()
    house.reroll()
    before = shown(house)
    with editing(kit.modules["wall"][0]) as mesh:
        inner = [edge for edge in mesh.edges if edge.is_manifold]
        bmesh.ops.dissolve_edges(mesh, edges=inner, use_verts=True)
        assert len(mesh.faces) == 1
    kit.apply()
    np.testing.assert_allclose(np.sort(shown(house), axis=0), np.sort(before, axis=0), atol=1e-3)


def test_a_kit_that_cannot_fill_the_house_is_refused_and_nothing_changes(house, kit):
    before, pieces = shown(house), house.pieces
    without_roofs(kit)
    assert any("top face" in problem.message for problem in kit.check())
    with pytest.raises(sw.StonewrightError, match=r"top face of cell \(\d, 0, \d\)"):
        kit.apply()
    assert kit.changed == [] and house.pieces == pieces and np.array_equal(shown(house), before)


def test_such_a_kit_cannot_be_given_to_a_house_nor_built_with(house):
    bare = sw.House.create()
    kit = sw.Kit.create(bare)
    without_roofs(kit)
    kit.apply()
    with pytest.raises(sw.StonewrightError, match=r"top face of cell \(2, 3, 0\)"):
        bare.add((2, 3, 0))
    assert not bare.cells
    with pytest.raises(sw.StonewrightError, match="top face"):
        house.kit = kit
    house.settings.kit = kit.collection
    assert house.kit is None and "top face" in house.settings.kit_refusal
    assert_house_solved(house)


def test_marks_that_contradict_each_other_are_refused(house, kit):
    before = shown(house)
    kit.set_marks("balcony", filled=[(0, 0, 0), (0, 1, 0)])
    assert kit.check()[0].object == kit.modules["balcony"][0]
    with pytest.raises(sw.StonewrightError, match=r'"balcony" needs cell \(0, 1, 0\) to be both'):
        kit.apply()
    assert np.array_equal(shown(house), before)
    for bad in ({"full": []}, {"empty": [(0.5, 0, 0)]}, {"covers": [(99, 0, 0)]}, {"ground": 3}):
        with pytest.raises(sw.StonewrightError):
            kit.set_marks("wall", **bad)
