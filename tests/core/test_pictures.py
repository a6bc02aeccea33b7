"""Pictures of models, against rays that Blender's own tree of boxes casts."""

import numpy as np
import pytest
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from stonewright.geometry.core import palette, pictures
from stonewright.geometry.core.mesh import FIRST_ARTIST_SLOT
from stonewright.geometry.core.palette_presets import PRESETS
from stonewright.geometry.core.pictures import Backdrop, ColoredTriangles, picture_of
from stonewright.geometry.core.sketch import Sketch, facing
from stonewright.geometry.core.triangles import areas_of
from stonewright.geometry.styles.harbor.props import make_prop

IMAGE = palette.pixels(PRESETS["HARBOR"])
NO_MATERIALS = np.zeros((0, 3))
BLUE_FLOOR = Backdrop(2, np.array([0.0, 0.0, 1.0]))
SIZE = 48


@pytest.mark.parametrize("name", ["bench", "tree", "market stall"])
def test_a_picture_shows_the_model_and_its_shadow_where_rays_find_them(name):
    corners = ColoredTriangles.of(make_prop(name), IMAGE, NO_MATERIALS).corners
    red = ColoredTriangles(corners, np.tile((1.0, 0.0, 0.0), (len(corners), 1)))
    picture = picture_of(red, BLUE_FLOOR, SIZE)

    points, eye = corners.reshape(-1, 3), Vector(pictures.EYE)
    tree = BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())
    axes = np.array(eye.to_track_quat("Z", "Y").to_matrix())[:, :2]
    low, high = (points @ axes).min(axis=0), (points @ axes).max(axis=0)
    width, floor = (high - low).max() / (1 - 2 * pictures.MARGIN), min(points[:, 2].min(), 0)
    wrong = shadows = 0
    for y, x in np.ndindex(SIZE, SIZE):
        start = Vector(axes @ ((low + high) / 2 + ((np.array([x, y]) + 0.5) / SIZE - 0.5) * width))
        on_floor = start + eye * (floor - start.z) / eye.z
        is_model = tree.ray_cast(on_floor, eye)[0] is not None
        is_shadow = not is_model and tree.ray_cast(on_floor, Vector(pictures.SUN))[0] is not None
        r, _, b = picture[y, x]
        shadows += is_shadow
        if r == 0 or b == 0:  # The others are on an edge.
            wrong += (r > 0, r == 0 and b < 0.9) != (is_model, is_shadow)
    assert shadows > 40 and wrong < 0.015 * SIZE**2
    assert ((picture[..., 0] > 0) & (picture[..., 2] > 0)).any(), "no edge is smoothed"


def test_a_concave_face_is_covered_once_and_takes_its_materials_color():
    sketch = Sketch()
    sketch.face(facing([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 0), 0)
    mesh = sketch.model().with_values(slots=np.array([FIRST_ARTIST_SLOT + 1]))
    model = ColoredTriangles.of(mesh, IMAGE, np.eye(3))
    assert areas_of(model.corners).sum() == pytest.approx(7)
    assert (model.colors == (0, 1, 0)).all()


def test_a_design_with_no_faces_leaves_the_backdrop():
    nothing = ColoredTriangles.of(Sketch().model(), IMAGE, NO_MATERIALS)
    assert (picture_of(nothing, BLUE_FLOOR, 8) == BLUE_FLOOR.color).all()
