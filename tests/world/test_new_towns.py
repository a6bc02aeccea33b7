"""The buttons that start a town, and `add_town`."""

import bpy
import numpy as np
import pytest
import stonewright as sw
from shapely import Point, Polygon, unary_union
from stonewright.scene.town.api import is_town

ops = bpy.ops.stonewright
SHORE = [(60, -20), (100, -20), (100, 20), (60, 20)]
LAKE = [(72, -8), (88, -8), (88, 8), (72, 8)]


def active_town():
    return sw.Town(bpy.context.active_object)


def land(town):
    corners = town.grid.vertices + town.object.location.xy
    return unary_union([Polygon(triangle) for triangle in corners[town.grid.triangles]])


def overlap(first, second):
    return first.intersection(second).area / first.union(second).area


def drawn(*loops):
    return [{"name": "", "co": co, "loop": i} for i, loop in enumerate(loops) for co in loop]


@pytest.fixture
def town(scene):
    ops.town_from_shape(shape="SQUARE", size=48)
    return active_town()


def test_a_drawn_outline_becomes_a_town_where_it_was_drawn(scene):
    assert ops.draw_outline(points=drawn(SHORE, LAKE), edge_length=2) == {"FINISHED"}
    assert overlap(land(active_town()), Polygon(SHORE, [LAKE])) > 0.95
    assert tuple(active_town().object.location) == (80, 0, 0)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([], "three"),
        ([(0, 0), (40, 40), (40, 0), (0, 40)], r"crosses itself at \(20, 20\)"),
        ([(0, 0), (1, 0), (0, 1)], "too small"),
    ],
)
def test_a_bad_outline_is_reported_and_leaves_nothing(scene, points, cause):
    with pytest.raises(RuntimeError, match=cause):
        ops.draw_outline(points=drawn(points))
    assert not bpy.data.objects


def test_the_grid_settings_reach_the_grid(scene):
    ops.draw_outline(points=drawn(SHORE), edge_length=5, irregularity=0.25, seed=7)
    expected = sw.make_grid(np.subtract(SHORE, (80, 0)), edge_length=5, irregularity=0.25, seed=7)
    assert active_town().grid.vertices == pytest.approx(expected.vertices, abs=1e-4)


def test_every_shape_gives_a_town_clear_of_the_others(scene):
    names = ops.town_from_shape.get_rna_type().properties["shape"].enum_items.keys()
    for name in names:
        ops.town_from_shape(shape=name)
    lands = [land(sw.Town(obj)) for obj in scene.objects if is_town(obj)]
    assert len(lands) == len(names)
    assert unary_union(lands).area == pytest.approx(sum(each.area for each in lands))
    assert bpy.context.selected_objects == [bpy.context.active_object]


def test_one_call_can_give_a_town_with_houses(scene):
    ops.town_from_shape(shape="CIRCLE", size=40, generate=True)
    assert any(layer > 0 for _, layer in active_town().cells)


def test_a_large_object_keeps_its_place_and_size(scene):
    bpy.ops.curve.primitive_bezier_circle_add(radius=30, location=(100, 50, 2))
    source = bpy.context.active_object
    ops.town_from_object()
    assert overlap(land(active_town()), Point(100, 50).buffer(30)) > 0.97
    assert active_town().object.location.z == 2
    assert source.hide_get()


def test_small_text_is_enlarged_until_it_can_be_built_on(scene):
    bpy.ops.object.text_add()
    source = bpy.context.active_object
    source.data.body = "Hi"
    ops.town_from_object(hide_source=False)
    assert len(land(active_town()).geoms) == 3
    assert not source.hide_get()


def test_an_svg_gives_a_town_of_the_size_asked_for(scene, tmp_path):
    path = tmp_path / "isle.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">'
        '<rect x="5" y="5" width="20" height="10"/></svg>'
    )
    ops.town_from_svg(filepath=str(path), size=60)
    assert land(active_town()).bounds == pytest.approx((-30, -15, 30, 15), abs=0.5)
    with pytest.raises(RuntimeError, match=r"missing\.svg"):
        ops.town_from_svg(filepath=str(tmp_path / "missing.svg"))


@pytest.mark.parametrize("source", ["shape", "object", "svg", "points"])
def test_add_town_does_what_each_button_does(town, tmp_path, source):
    path = tmp_path / "isle.svg"
    path.write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
    bpy.ops.curve.primitive_bezier_circle_add(location=(100, 50, 2))
    press, arguments, outline = {
        "shape": (ops.town_from_shape, {"shape": "STAR"}, "STAR"),
        "object": (ops.town_from_object, {}, bpy.context.object),
        "svg": (ops.town_from_svg, {"filepath": str(path)}, path),
        "points": (ops.draw_outline, {"points": drawn(SHORE)}, SHORE),
    }[source]
    press(edge_length=6, seed=2, **arguments)
    pressed = active_town()
    vertices, matrix = pressed.grid.vertices, pressed.matrix
    bpy.data.objects.remove(pressed.object)
    called = sw.add_town(outline, edge_length=6, seed=2)
    assert np.array_equal(called.grid.vertices, vertices) and np.array_equal(called.matrix, matrix)
    assert called.object.location.x > 50


@pytest.mark.parametrize("arguments", [{"size": 0}, {"size": "big"}, {"seed": 0.5}, {"size": 1}])
def test_a_refused_add_town_leaves_nothing(scene, arguments):
    with pytest.raises(sw.StonewrightError):
        sw.add_town(**arguments)
    assert not bpy.data.objects


def test_a_shape_may_be_in_any_case_and_an_unknown_one_is_refused(scene):
    with pytest.raises(sw.StonewrightError, match=r"no shape or file.*STAR"):
        sw.add_town("triangle")
    assert sw.add_town("star", size=40).outline
