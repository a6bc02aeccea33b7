"""The Detail tool's operators as a script calls them, and the pictures of its props."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from details import named, ray_at, ray_down, village
from kit_checks import add_block
from mathutils import Vector
from stonewright.operators.common.viewport import Ray
from stonewright.operators.details import ghosts, icons

OPS = bpy.ops.stonewright


def along(ray):
    return dict(zip(("origin", "direction"), ray, strict=True))


def bare_roof(town, vertex):
    """A ray down at a roof that meets no chimney or dormer."""
    shifts = np.random.default_rng(0).uniform(-0.8, 0.8, (20, 2))
    rays = (ray_down(town.grid.vertices[vertex] + shift) for shift in shifts)
    return along(next(ray for ray in rays if not town.detail_at(*ray)))


def test_a_script_places_slides_and_removes_a_prop(scene):
    town, *_ = village()
    OPS.place_detail(**along(ray_down((12, -4))), prop="statue", turn=1.0)
    OPS.slide_detail(**along(ray_down((12, -4))), offset=(3, 1, 0))
    (statue,) = (each for each in town.details if each.placed)
    assert statue.matrix.translation.xy[:] == pytest.approx((15, -3), abs=1e-3)
    assert statue.matrix.to_euler().z % np.pi == pytest.approx(1.0, abs=1e-3)
    with pytest.raises(RuntimeError, match="always pinned"):
        OPS.pin_detail(**along(ray_down((15, -3))))
    OPS.hide_detail(**along(ray_down((15, -3))))
    assert not any(town.count_choices())


def test_a_hidden_detail_is_found_only_from_the_side_that_shows_it(scene):
    town, *_ = village()
    window = named(town, "window")[0]
    origin, direction = ray_at(window)
    OPS.hide_detail(origin=origin, direction=direction)
    with pytest.raises(RuntimeError, match="is hidden"):
        OPS.reroll_detail(origin=origin, direction=direction)
    with pytest.raises(RuntimeError, match="roof cannot be hidden"):
        above = origin + direction * 2 + Vector((0, 0, 30))
        OPS.hide_detail(origin=above, direction=Vector(window.corners.mean(axis=0)) - above)
    OPS.hide_detail(origin=origin, direction=direction)
    assert window in town.details


def test_one_house_of_a_row_gets_a_cross_gable_and_r_goes_through_a_towers_roofs(scene):
    town, row, tower = village()
    middle = row[len(row) // 2]
    OPS.set_roof(**bare_roof(town, middle), form="TURN", one_cell=True)
    assert [vertex for vertex in row if town.roof_at((vertex, 2)).chosen] == [middle]
    x, y = town.grid.vertices[row[-1]] - town.grid.vertices[row[0]]
    assert abs(np.sin(town.roof_at((middle, 2)).ridge - np.arctan2(y, x))) > 0.7
    OPS.set_roof(**bare_roof(town, row[0]), form="AUTOMATIC")
    assert not any(town.count_choices())

    forms, seen = town.roof_at((tower, 4)).forms, set()
    for _ in forms:
        for each in town.details:
            if each.cell == (tower, 4) and each.corners[:, 2].max() > 4.4 * town.layer_height:
                town.hide(each)
        OPS.reroll_detail(**bare_roof(town, tower))
        seen.add(town.roof_at((tower, 4)).form)
    assert seen == set(forms) > {"lighthouse", "windmill"}


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("place_detail", {}, "Nothing is chosen"),
        ("place_detail", {"object": "Gone"}, 'no object "Gone"'),
        ("place_detail", {"prop": "door", "origin": (900, 0, 9)}, "no town here"),
        ("hide_detail", {"direction": (0, 0, 0)}, "direction is zero"),
        ("slide_detail", {"origin": (900, 0, 9)}, "no detail here"),
        ("set_roof", {"origin": (900, 0, 9)}, "meets no roof"),
    ],
)
def test_bad_arguments_are_refused(scene, name, arguments, words):
    sw.add_town("SQUARE", size=20)
    with pytest.raises(RuntimeError, match=words):
        getattr(OPS, name)(**arguments)


def test_every_prop_has_a_ghost_or_a_reason_anywhere(scene):
    town, row, _ = village(radius=18.0)
    bpy.ops.object.light_add(location=(0, 0, 50))
    firsts = [names[0] for names in town.prop_names.values()]
    things = [*firsts, bpy.context.object, named(town, "window")[0], named(town, "lamp")[0]]
    for xy in ((9, -4), town.grid.vertices[row[1]]):
        for thing in things:
            ghost = ghosts.placing(bpy.context, Ray(*map(Vector, ray_down(xy))), thing, 0.3)
            assert bool(ghost.caption) != bool(ghost.refusal)
            assert any(len(shape.positions) for shape in ghost.shapes)


def test_pictures_show_the_towns_own_kit_and_palette(scene):
    town = sw.add_town("SQUARE", size=20)

    def share_of(name, color):
        picture = icons.prop_picture(town, name)
        return (picture @ color > 0.98 * np.linalg.norm(picture, axis=2)).mean()

    icons.keep_up_with(town)
    assert bpy.app.timers.is_registered(icons._draw_some)
    while icons._draw_some() is not None:
        pass
    assert not icons.stale_props(town) and share_of("tree", (0, 0, 1)) == 0
    town.settings.palette.leaves = (0, 0, 1)
    assert "tree" in icons.stale_props(town) and share_of("tree", (0, 0, 1)) > 0.1

    kit, green = sw.Kit.create(town), bpy.data.materials.new("Green")
    green.diffuse_color = (0, 1, 0, 1)
    for node in green.node_tree.nodes if green.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = (0, 1, 0, 1)
    add_block(kit.props["cat"][0], green, at=(0, 0, 0.8))
    kit.apply()
    assert share_of("cat", (0, 1, 0)) > 0.03
