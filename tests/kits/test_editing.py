"""Blender's ordinary tools change a kit, and towns follow when it is applied."""

import bmesh
import bpy
import numpy as np
import pytest
import stonewright as sw
from kit_checks import (
    CONE,
    TOWER,
    add_block,
    blocks_in,
    editing,
    faces_by_material,
    open_edges,
    shape,
    shell,
    small_town,
)
from stonewright.geometry.core import palette
from stonewright.geometry.styles.harbor.props import PROPS
from stonewright.geometry.town.cases import CLASSES
from towns import chunk_objects, plants_of, shown_meshes


def select(*objects):
    bpy.context.view_layer.update()
    bpy.ops.object.select_all(action="DESELECT")
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]


def is_cubic(face):
    neighbors = {other for edge in face.edges for other in edge.link_faces}
    return (
        len({vertex for other in neighbors for vertex in other.verts}) == 8 and len(neighbors) == 5
    )


def test_every_piece_is_laid_out_apart_from_the_others_and_the_town(town, kit):
    assert set(kit.modules) == {case.name for case in CLASSES if case.has_surface}
    assert set(kit.props) == set(PROPS.names)
    bpy.context.view_layer.update()
    objects = [obj for (obj,) in (kit.modules | kit.props).values()]
    places = np.array([obj.matrix_world.translation for obj in objects])
    apart = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(len(places)) * 99
    assert apart.min() > town.grid.edge_length
    assert places[:, 0].min() > town.grid.vertices[:, 0].max() + town.grid.edge_length
    assert kit.collection.hide_render
    assert all(obj.hide_select != (obj in objects) for obj in kit.collection.all_objects)


def test_applying_an_untouched_kit_rewrites_nothing(town):
    for chunk in chunk_objects(town):
        chunk.data.attributes.new("witness", "INT", "POINT")
    kit = sw.Kit.create(town)
    select(*kit.modules[TOWER], *kit.props["tree"])
    bpy.ops.object.mode_set(mode="EDIT")
    kit.apply()
    bpy.ops.object.mode_set(mode="OBJECT")
    kit.add_variant("window")
    kit.apply()
    assert kit.changed == []
    assert all("witness" in chunk.data.attributes for chunk in chunk_objects(town))


def test_only_applied_edits_reach_every_town_that_uses_the_kit(town, kit, copper):
    other, plain = small_town(edge_length=2.0), small_town()
    other.kit = kit
    add_block(kit.modules[TOWER][0], copper)
    town.add((town.grid.nearest((0, 0)), 1))
    assert "Copper" not in faces_by_material(town)
    kit.apply()
    assert kit.changed == [TOWER]
    for user in (town, other):
        assert faces_by_material(user)["Copper"] == 6 * blocks_in(user) > 0
        assert open_edges(user) == 0
    assert "Copper" not in faces_by_material(plain)
    town.kit = None
    assert "Copper" not in faces_by_material(town)


def test_modules_that_only_look_edited_build_the_same_town(town, kit):
    before = np.array(shape(town))
    for (obj,) in (kit.modules | kit.props).values():
        obj.data.shade_smooth()
    kit.apply()
    assert set(kit.modules) <= set(kit.changed)
    assert np.allclose(np.sort(shape(town), axis=0), np.sort(before, axis=0), atol=2e-3)
    assert open_edges(town) == 0
    assert all(face.use_smooth for face in town.to_mesh(details=False).data.polygons)


def test_the_artists_uvs_and_materials_are_kept_and_follow_a_swap(town, kit, copper):
    (obj,) = kit.modules[CONE]
    obj.data.materials[0] = copper
    for corner in obj.data.uv_layers[0].uv:
        corner.vector = (2.25, -0.5)
    kit.apply()
    uvs = {
        mesh.uv_layers[0].uv[corner].vector[:]
        for mesh in shown_meshes(town)
        for face in mesh.polygons
        for corner in face.loop_indices
        if getattr(mesh.materials[face.material_index], "original", None) == copper
    }
    assert uvs == {(2.25, -0.5)}
    obj.material_slots[0].link = "OBJECT"
    obj.material_slots[0].material = bpy.data.materials.new("Slate")
    kit.apply()
    assert "Slate" in faces_by_material(town) and "Copper" not in faces_by_material(town)


def test_apply_sees_edit_mode_and_stays_in_it(town, kit):
    (obj,) = kit.modules[TOWER]
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    bmesh.ops.create_cube(bmesh.from_edit_mesh(obj.data), size=0.3)
    kit.apply()
    assert obj.mode == "EDIT" and blocks_in(town) > 0
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("is_hidden", [False, True])
def test_modifiers_count_even_in_a_hidden_kit(town, kit, is_hidden):
    (obj,) = kit.modules[TOWER]
    obj.modifiers.new("Triangles", "TRIANGULATE")
    obj.hide_viewport = is_hidden
    bpy.context.view_layer.layer_collection.children[kit.collection.name].exclude = is_hidden
    before, blocks = shell(town), (len(bpy.data.objects), len(bpy.data.scenes))
    kit.apply()
    assert len(shell(town).faces) > len(before.faces)
    assert (len(bpy.data.objects), len(bpy.data.scenes)) == blocks


def test_a_negative_scale_keeps_faces_outward(town, kit):
    before = shell(town).calc_volume(signed=True)
    kit.modules[TOWER][0].scale.x = -1
    kit.apply()
    assert kit.changed == [TOWER] and kit.check() == []
    after = shell(town)
    assert after.calc_volume(signed=True) == pytest.approx(before, rel=1e-4)
    assert all(edge.is_contiguous for edge in after.edges)


def test_a_prop_follows_its_objects_transform(town, kit):
    before = max(z for *_, z in shape(town))
    for name in ("finial", "weathervane", "pennant", "lantern"):
        kit.props[name][0].location.z = 2
    kit.apply()
    assert max(z for *_, z in shape(town)) == pytest.approx(before + 2, abs=0.01)


@pytest.mark.parametrize("into_the_cube", [False, True])
def test_a_joined_cube_is_built_in_its_cells_color(town, kit, into_the_cube):
    (obj,) = kit.modules[TOWER]
    bpy.context.view_layer.update()
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=obj.matrix_world.translation)
    cube = bpy.context.object
    kit.collection.objects.link(cube)
    select(*((obj, cube) if into_the_cube else (cube, obj)))
    bpy.ops.object.join()
    bpy.context.object.name = "Renamed"
    kit.apply()
    assert blocks_in(town) > 0 and open_edges(town) == 0 and kit.check() == []
    mesh = shell(town)
    uvs = mesh.loops.layers.uv.active
    on_cubes = [face for face in mesh.faces if is_cubic(face)]
    columns = {int(c[uvs].uv.x * palette.WIDTH) for face in on_cubes for c in face.loops}
    assert {0, 1} <= columns <= set(town.cells.values())


@pytest.mark.parametrize("drag", [(0, 0, 0), (3.3, 1.1, 0), (-70, 0, 9)])
def test_a_duplicate_is_a_variant_wherever_it_is_dropped(town, kit, drag):
    (original,) = kit.modules[TOWER]
    select(original)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.location = drag
    kit.apply()
    assert kit.changed == [] and kit.modules[TOWER] == [original, copy]
    add_block(copy)
    kit.apply()
    some = blocks_in(town)
    kit.set_weight(original, 0)
    kit.apply()
    assert 0 < some < blocks_in(town)
    assert open_edges(town) == 0


def test_a_text_object_put_in_an_empty_guide_becomes_its_prop(town, kit, copper):
    for name in ("finial", "weathervane", "pennant"):
        (old,) = kit.props[name]
        text = bpy.data.objects.new("Sign", bpy.data.curves.new("Sign", "FONT"))
        text.data.body, text.location = "A", old.parent.location
        text.data.materials.append(copper)
        bpy.data.objects.remove(old)
        kit.collection.objects.link(text)
    kit.apply()
    assert len(kit.changed) == 3 and faces_by_material(town)["Copper"]


def test_variants_are_built_as_often_as_their_weights_say(town, kit):
    for xy in [(-8, -8), (8, -8), (-8, 4), (0, -2)]:
        town.fill((town.grid.nearest(xy), layer) for layer in range(1, 25))
    variant = kit.add_variant(TOWER, weight=3)
    add_block(variant)
    kit.apply()
    some = blocks_in(town)
    kit.set_weight(TOWER, 0)
    kit.apply()
    assert kit.weight(variant) == 3
    assert some / blocks_in(town) == pytest.approx(0.75, abs=0.07)


def test_a_deleted_or_reset_piece_is_the_built_in_one(town, kit):
    before, objects = shape(town), len(bpy.data.objects)
    for name in (TOWER, CONE):
        add_block(kit.modules[name][0])
    kit.add_variant(CONE)
    kit.apply()
    bpy.data.objects.remove(kit.modules[TOWER][0])
    kit.apply()
    assert kit.changed == [CONE] and kit.modules[TOWER] == []
    kit.reset(CONE)
    kit.apply()
    assert shape(town) == before
    kit.edit()
    assert len(kit.modules[TOWER]) == 1 and len(bpy.data.objects) == objects


def test_an_untouched_piece_from_an_earlier_release_is_renewed(kit):
    (window,), (door,) = kit.props["window"], kit.props["door"]
    faces = len(window.data.polygons)
    window.data, window.stonewright_part.built_in = door.data.copy(), door.stonewright_part.built_in
    kit.apply()
    assert kit.changed == []
    kit.edit()
    assert len(window.data.polygons) == faces


def test_a_kit_that_an_earlier_release_arranged_makes_room_and_keeps_its_edits(town, kit):
    (window,), (door,) = kit.props["window"], kit.props["door"]
    add_block(door, at=(0, 0, 0))
    place = door.parent.location.copy()
    door.parent.location, kit.settings.arrangement = window.parent.location, "another"
    bpy.data.batch_remove([window.parent, window])
    kit.edit()
    kit.apply()
    assert (door.parent.location - place).length < 1e-3
    assert len(kit.props["window"]) == 1 and kit.changed == ["door"]


def test_a_kit_turns_rules_off(town, kit):
    twin = small_town()
    twin.settings.skipped_rules = {"TRIM", "LIFE"}
    assert shape(town) != shape(twin)
    kit.skipped_rules = ["TRIM", "LIFE"]
    assert shape(town) == shape(twin)


def test_marked_faces_grow_grass(town, kit):
    def plants():
        return sum(map(len, plants_of(town)))

    before = plants()
    (obj,) = kit.modules[CONE]
    slopes = [face.index for face in obj.data.polygons if face.normal.z > 0.1]
    kit.mark_grass(obj, slopes)
    kit.paint(obj, "lawn", slopes)
    kit.apply()
    assert plants() > before + 100
    kit.mark_grass(obj, grows=False)
    kit.apply()
    assert plants() == before


def test_loose_vertices_are_left_out(kit):
    with editing(kit.modules[TOWER][0]) as mesh:
        mesh.verts.new((90, 0, 0))
    kit.apply()
    assert kit.changed == []


def test_sharp_edges_stay_sharp(town, kit, copper):
    (obj,) = kit.modules[TOWER]
    add_block(obj, copper)
    with editing(obj) as mesh:
        for face in mesh.faces:
            face.smooth = True
        for edge in mesh.edges:
            edge.smooth = not all(face.material_index for face in edge.link_faces)
    kit.apply()
    agreement = [
        mesh.corner_normals[face.loop_start].vector.dot(face.normal)
        for mesh in shown_meshes(town)
        for face in mesh.polygons
        if getattr(mesh.materials[face.material_index], "original", None) == copper
    ]
    assert min(agreement) > 0.9
