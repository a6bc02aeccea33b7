import math
import string
from pathlib import Path

import bmesh
import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
from outlines.land import assert_same, disc, land_of
from shapely import affinity, box
from stonewright.scene.outlines.reading import read_outline

pytestmark = pytest.mark.usefixtures("scene")

CORNERS = [(0, 0), (40, 0), (40, 30), (0, 30)]
PLOT = box(0, 0, 40, 30)
LOOP = [(0, 1), (2, 3), (2, 1), (3, 0)]


def linked(data):
    obj = bpy.data.objects.new("Plot", data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def mesh_object(points=CORNERS, edges=(), faces=()):
    mesh = bpy.data.meshes.new("Plot")
    mesh.from_pydata([(x, y, 0) for x, y in points], edges, faces)
    return linked(mesh)


def plane():
    return mesh_object(faces=[(0, 1, 2, 3)])


def curve_object(*lines, cyclic=True, **settings):
    curve = bpy.data.curves.new("Plot", "CURVE")
    for line in lines:
        spline = curve.splines.new("POLY")
        spline.points.add(len(line) - 1)
        spline.points.foreach_set("co", np.ravel([(x, y, 0, 1) for x, y in line]))
        spline.use_cyclic_u = cyclic
    for name, value in settings.items():
        setattr(curve, name, value)
    return linked(curve)


def text_object(body, font=None):
    text = bpy.data.curves.new("Plot", "FONT")
    text.body, text.size = body, 100
    if font:
        fonts = Path(bpy.utils.system_resource("DATAFILES")) / "fonts"
        text.font = bpy.data.fonts.load(str(fonts / font))
    return linked(text)


def modified(obj, kind):
    obj.modifiers.new(kind, kind)
    return obj


def inventory():
    layer = bpy.context.view_layer
    blocks = (bpy.data.objects, bpy.data.meshes, bpy.data.curves, bpy.data.shape_keys)
    selected = [obj.name for obj in layer.objects if obj.select_get()]
    return [block.keys() for block in blocks], selected, layer.objects.active, bpy.context.mode


PLOTS = {
    "points": lambda: CORNERS,
    "array": lambda: np.array(CORNERS[::-1], dtype=np.float32),
    "generator": lambda: ((x, y, 5) for x, y in CORNERS),
    "outline": lambda: read_outline(CORNERS),
    "face": plane,
    "mixed normals": lambda: mesh_object(faces=[(0, 1, 2), (3, 2, 0)]),
    "split faces": lambda: mesh_object(CORNERS * 2, faces=[(0, 1, 2), (4, 6, 7)]),
    "slab": lambda: modified(plane(), "SOLIDIFY"),
    "edge loop": lambda: mesh_object(edges=LOOP),
    "open edges": lambda: mesh_object(edges=LOOP[:3]),
    "3D curve": lambda: curve_object(CORNERS, dimensions="3D"),
    "filled curve": lambda: curve_object(CORNERS, dimensions="2D", fill_mode="BOTH"),
    "bevelled curve": lambda: curve_object(CORNERS, dimensions="3D", bevel_depth=2),
    "extruded curve": lambda: curve_object(CORNERS, dimensions="2D", extrude=50),
    "open curve": lambda: curve_object(CORNERS, cyclic=False),
    "curve in pieces": lambda: curve_object(*([CORNERS[i] for i in e] for e in LOOP), cyclic=False),
}


@pytest.mark.parametrize("kind", PLOTS)
def test_every_source_gives_the_plot_and_changes_nothing(kind):
    source = PLOTS[kind]()
    before = inventory()
    assert_same(land_of(source), PLOT)
    assert inventory() == before


@pytest.mark.parametrize("kind", PLOTS)
def test_every_source_can_be_a_hole(kind):
    sea = [(-20, -20), (60, -20), (60, 50), (-20, 50)]
    assert_same(land_of(sea, [PLOTS[kind]()]), shapely.Polygon(sea) - PLOT)


@pytest.mark.parametrize("add", ["primitive_bezier_circle_add", "primitive_nurbs_circle_add"])
def test_smooth_curves(add):
    getattr(bpy.ops.curve, add)(radius=20, location=(5, 0, 3))
    found = land_of(bpy.context.object)
    assert_same(found, disc(5, 0, found.bounds[3]), tolerance=0.01)
    assert 17 < found.bounds[3] < 20.1


def test_text_has_islands_and_lakes():
    letters = land_of(text_object("OB")).geoms
    assert sorted(len(letter.interiors) for letter in letters) == [1, 2]


def test_letters_of_a_variable_font_overlap_themselves():
    assert read_outline(text_object(string.ascii_letters + string.digits, "Inter.woff2")).rings
    letter = land_of(text_object("e", "Inter.woff2"))
    assert letter.is_valid
    assert len(letter.interiors) == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_mesh_of_random_tiles_gives_their_union(seed):
    tiles = np.argwhere(np.random.default_rng(seed).random((7, 7)) < 0.6)
    points = (tiles[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)]).reshape(-1, 2)
    obj = mesh_object(points, faces=np.arange(len(points)).reshape(-1, 4).tolist())
    assert_same(land_of(obj), shapely.union_all([box(x, y, x + 1, y + 1) for x, y in tiles]))


@pytest.mark.parametrize("kind", ["face", "3D curve"])
def test_modifiers_count(kind):
    assert_same(land_of(modified(PLOTS[kind](), "ARRAY")), box(0, 0, 80, 30))


@pytest.mark.parametrize("state", ["shown", "hidden", "unlinked"])
def test_a_transform_set_on_the_line_before_counts(state):
    obj, parent = plane(), linked(None)
    obj.hide_viewport = parent.hide_viewport = state == "hidden"
    if state == "unlinked":
        bpy.context.scene.collection.objects.unlink(obj)
    obj.parent, parent.location = parent, (100, 50, 7)
    obj.scale, obj.rotation_euler.z = (-2, 1, 1), math.pi / 2
    assert_same(land_of(obj), affinity.affine_transform(PLOT, (0, -1, -2, 0, 100, 50)))


def editing(obj):
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    return obj


def test_a_mesh_in_edit_mode_is_read_as_edited():
    obj = editing(plane())
    edited = bmesh.from_edit_mesh(obj.data)
    bmesh.ops.translate(edited, verts=edited.verts, vec=(10, 0, 0))
    before = inventory()
    assert_same(land_of(obj), affinity.translate(PLOT, 10))
    assert inventory() == before
    assert edited.is_valid


def test_a_curve_and_text_in_edit_mode_are_read_as_edited():
    curve = editing(curve_object(CORNERS, bevel_depth=1))
    curve.data.splines[0].points[2].co.y = 60
    assert land_of(curve).bounds == (0, 0, 40, 60)
    bpy.ops.object.mode_set(mode="OBJECT")
    text = editing(text_object("I"))
    bpy.ops.font.text_insert(text="II")
    assert len(land_of(text).geoms) == 3


def test_the_grid_lies_on_the_object_and_clear_of_its_hole():
    obj, pond = plane(), plane()
    obj.location, obj.scale, pond.location = (100, 0, 0), (3, 3, 1), (140, 30, 0)
    grid = sw.make_grid(obj, holes=pond)
    covered = shapely.union_all(shapely.polygons(grid.vertices[grid.triangles]))
    assert_same(covered, box(100, 0, 220, 90) - box(140, 30, 180, 60), tolerance=0.1)


def upright():
    obj = plane()
    obj.rotation_euler.x = math.pi / 2
    return obj


def with_nan():
    obj = plane()
    obj.data.attributes["position"].data.foreach_set("vector", [math.nan] * 12)
    return obj


BAD_OBJECTS = {
    "must lie flat": upright,
    "NaN": with_nan,
    "is empty": mesh_object,
    "at least one closed shape": lambda: text_object(" "),
    "has no outline": lambda: linked(None),
    r"branch at \(0, 0\)": lambda: mesh_object(edges=[*LOOP, (0, 2)]),
    r"crosses itself at \(20, 15\)": lambda: curve_object([CORNERS[i] for i in (0, 2, 1, 3)]),
}


@pytest.mark.parametrize("cause", BAD_OBJECTS)
def test_a_bad_object_is_refused_by_name_and_nothing_is_left(cause):
    obj = BAD_OBJECTS[cause]()
    before = inventory()
    with pytest.raises(sw.StonewrightError, match=f'"Plot".*{cause}'):
        sw.make_grid(obj)
    assert inventory() == before


def test_a_deleted_object_is_refused():
    obj = plane()
    bpy.data.objects.remove(obj)
    with pytest.raises(sw.StonewrightError, match="deleted"):
        sw.make_grid(obj)


@pytest.mark.parametrize(
    "options", [{"holes": 3}, {"holes": CORNERS}, {"svg_size": 0}, {"svg_size": math.nan}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(sw.StonewrightError):
        sw.make_grid(CORNERS, **options)
