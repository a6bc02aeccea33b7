"""Where the road runs, and what it does to the ground."""

import warnings
from itertools import pairwise

import bpy
import numpy as np
import pytest
import shapely
import stonewright as sw
import svgelements
from terrain_checks import (
    EIGHT,
    RING,
    assert_good_road,
    distances_to_road,
    heights_by_ray,
    part,
    vertices,
    write_svg,
)

OFF_THE_PAGE = ("figma_open_curve", "inkscape_exponent_motegi")
ONLY_CORNERS = ("gimp_open_300dpi", "inkscape_coding_car", "resvg_implicit_lineto")
STADIUM = "M30 20H70A20 20 0 0 1 70 60H30A20 20 0 0 1 30 20"
STADIUM_ON_TERRAIN = shapely.LineString([(-100, 50), (100, 50)]).buffer(100, quad_segs=64).exterior


@pytest.fixture
def terrain(scene):
    return sw.Terrain.create(resolution=128, roadside=False)


def stray(terrain, line):
    return shapely.hausdorff_distance(shapely.LinearRing(terrain.road[:, :2]), line)


def drawn_points(path):
    """Points along every path of a file, placed on a 500 m terrain."""
    page = svgelements.SVG.parse(str(path))
    shapes = [abs(each) for each in page.elements() if isinstance(each, svgelements.Path)]
    pieces = [piece for shape in shapes for piece in shape if piece.start is not None]
    drawn = [piece for piece in pieces if not isinstance(piece, svgelements.Move)]
    xy = np.array([piece.npoint(np.linspace(0, 1, 24)) for piece in drawn], float)
    size = np.array([page.width, page.height])
    return (xy - size / 2) * (1, -1) * 500 / size.max()


def test_every_sample_lands_where_it_lies_on_its_page(terrain, samples):
    for path in sorted((samples / "svg").iterdir()):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            terrain.set_road(path)
        assert any("page" in str(each.message) for each in caught) == (path.stem in OFF_THE_PAGE)
        is_open = path.stem in ("figma_open_curve", "gimp_open_300dpi", "resvg_implicit_lineto")
        assert any("open" in str(each.message) for each in caught) == is_open, path.name
        assert_good_road(terrain, gap=0.6)
        if path.stem not in OFF_THE_PAGE + ONLY_CORNERS:
            lines = shapely.MultiLineString(list(drawn_points(path)))
            distances = shapely.distance(lines, shapely.points(terrain.road[::5, :2]))
            # The minified Suzuka leaves gaps at its crossing, which the road closes.
            share = 0.95 if path.stem == "minified_suzuka" else 1
            assert np.quantile(distances, share) < 5, path.name


@pytest.mark.parametrize(
    ("page", "transform"),
    [
        ('viewBox="0 0 100 100"', ""),
        ('width="100%" height="100%" viewBox="0 0 100 100"', ""),
        ('width="7in" height="7in" viewBox="0 0 100 100"', ""),
        ('viewBox="-300 40 100 100"', "translate(-300 40)"),
        ('width="200" height="200"', "scale(2)"),
    ],
)
def test_a_curved_path_keeps_its_place_and_its_straights(terrain, tmp_path, page, transform):
    terrain.set_road(
        write_svg(tmp_path, f'<g transform="{transform}"><path d="{STADIUM}Z"/></g>', page)
    )
    assert stray(terrain, STADIUM_ON_TERRAIN) < 0.5


@pytest.mark.parametrize(("across", "middle", "radius"), [(85, 145, 100), (300, 0, 212.5)])
def test_a_path_off_its_page_keeps_its_shape(terrain, tmp_path, across, middle, radius):
    with pytest.warns(sw.StonewrightWarning, match="off the SVG's page"):
        terrain.set_road(write_svg(tmp_path, f'<circle cx="{across}" cy="50" r="20"/>'))
    assert stray(terrain, shapely.Point(middle, 0).buffer(radius).exterior) < 1


def test_fit_brings_points_onto_the_terrain(terrain):
    terrain.set_road(RING * 9 + 4000, fit=True)
    assert np.abs(terrain.road[:, :2]).max() == pytest.approx(212.5, abs=1)


@pytest.mark.parametrize("dense_share", [1, 0.5])
def test_dense_points_keep_their_shape(terrain, dense_share):
    turns = np.append(np.linspace(0, dense_share, 90_000), np.linspace(dense_share, 1, 20))
    points = 150 * np.exp(2j * np.pi * turns)
    terrain.set_road(np.column_stack([points.real, points.imag]))
    assert np.allclose(np.hypot(*terrain.road[:, :2].T), 150, atol=1)


def test_pieces_are_joined_and_another_loop_can_be_chosen(terrain, tmp_path):
    pieces = ("M31 20H70", "M70 60A20 20 0 0 0 70 20", "M70 60H30A20 20 0 0 1 30 20")
    body = '<circle cx="50" cy="80" r="10"/>' + "".join(f'<path d="{d}"/>' for d in pieces)
    with warnings.catch_warnings(action="error"):
        terrain.set_road(write_svg(tmp_path, body))
    assert stray(terrain, STADIUM_ON_TERRAIN) < 0.5
    terrain.settings.route = 2
    assert stray(terrain, shapely.Point(0, -150).buffer(50).exterior) < 0.5


def barry_goldman(p, share):
    """A point of a centripetal Catmull-Rom segment, by repeated interpolation."""
    t = np.append(0, np.cumsum(np.linalg.norm(np.diff(p, axis=0), axis=1) ** 0.5))
    now = t[1] + share * (t[2] - t[1])

    def blend(a, b, i, j):
        return (a * (t[j] - now) + b * (now - t[i])) / (t[j] - t[i])

    a = [blend(p[i], p[i + 1], i, i + 1) for i in range(3)]
    return blend(blend(a[0], a[1], 0, 2), blend(a[1], a[2], 1, 3), 1, 2)


def test_clicked_corners_become_a_centripetal_spline_from_any_source(terrain, tmp_path, scene):
    corners = np.array([(-150, -100), (120, -130), (150, -90), (60, 140), (-130, 60)], float)
    spline = shapely.LinearRing(
        [
            barry_goldman(np.roll(corners, -k, 0)[:4], s)
            for k in range(5)
            for s in np.arange(50) / 50
        ]
    )
    on_page = [f"{x / 5 + 50},{50 - y / 5}" for x, y in corners]
    cubics = " ".join(f"C {a} {b} {b}" for a, b in pairwise(on_page))
    curve = bpy.data.objects.new("Curve", bpy.data.curves.new("Curve", "CURVE"))
    poly = curve.data.splines.new("POLY")
    poly.points.add(4)
    poly.points.foreach_set("co", np.column_stack([corners - 9, np.ones((5, 2))]).ravel())
    poly.use_cyclic_u, curve.location = True, (9, 9, 0)
    scene.collection.objects.link(curve)
    repeated = [*corners, corners[-1], corners[0]]
    for source in (repeated, write_svg(tmp_path, f'<path d="M {on_page[0]} {cubics} Z"/>'), curve):
        terrain.set_road(source)
        assert stray(terrain, spline) < 0.6


def test_a_bezier_curve_keeps_its_shape_on_a_moved_terrain(terrain):
    terrain.object.location, terrain.object.rotation_euler.z = (900, 0, 20), 1.0
    bpy.ops.curve.primitive_bezier_circle_add(radius=120, location=(930, 10, 0))
    terrain.set_road(bpy.context.object)
    assert stray(terrain, shapely.Point(930, 10).buffer(120).exterior) < 1
    assert_good_road(terrain)


@pytest.mark.parametrize("resolution", [24, 200])
def test_a_figure_of_eight_is_level_where_it_crosses_and_never_buried(scene, resolution):
    terrain = sw.Terrain.create(resolution=resolution, seed=3, height=120)
    terrain.set_road(EIGHT, width=6)
    assert_good_road(terrain, gap=0.4 if resolution > 100 else 4)
    road = terrain.road
    crossing = road[np.hypot(*road[:, :2].T) < 3]
    assert len(crossing) > 6 and np.ptp(crossing[:, 2]) < 0.15
    xy = road[:, :2] + np.random.default_rng(0).uniform(-2, 2, (len(road), 2))
    assert (heights_by_ray(terrain, xy, "road") > terrain.height_at(xy)).all()


def test_banks_are_soft_and_the_old_ground_comes_back(scene):
    ramp = np.tile(np.linspace(0, 1, 9), (9, 1))
    terrain = sw.Terrain.create(ramp, height=150, resolution=250, roadside=False)
    untouched = vertices(part(terrain, "ground"))
    terrain.set_road(RING)
    cut = vertices(part(terrain, "ground"))
    assert np.abs(cut - untouched).max() > 10
    assert np.abs(np.diff(cut[:, 2].reshape(251, 251), axis=0)).max() / 2 < 1.6
    terrain.set_road(RING / 6)
    far = np.hypot(*untouched[:, :2].T) > 70
    assert (vertices(part(terrain, "ground")) == untouched)[far].all()
    terrain.remove_road()
    assert (vertices(part(terrain, "ground")) == untouched).all()
    assert terrain.road.shape == (0, 3) and part(terrain, "road") is None


def test_a_found_loop_keeps_to_the_valleys(scene):
    for seed in range(3):
        terrain = sw.Terrain.create(resolution=96, seed=seed, roadside=False)
        natural = sw.Terrain.create(resolution=96, seed=seed)
        terrain.set_road()
        assert_good_road(terrain, gap=0.6)
        loop = shapely.LinearRing(terrain.road[:, :2])
        assert loop.is_simple and loop.length > 600
        assert natural.height_at(terrain.road).mean() < 0.8 * natural.ground.heights.mean()


def test_water_is_bridged_and_not_filled(scene):
    river = np.tile(np.clip(np.abs(np.linspace(-8, 8, 65)) - 0.5, 0, 1), (65, 1))
    terrain = sw.Terrain.create(river, height=10, resolution=128)
    terrain.water_level = 7
    terrain.set_road(RING)
    over = terrain.road[np.abs(terrain.road[:, 0]) < 12]
    assert len(over) > 30 and over[:, 2].min() > 7 + 3
    assert terrain.height_at(over).max() < 0.5
    stone = vertices(part(terrain, "road"))
    assert stone[np.abs(stone[:, 0]) < 12, 2].min() < 0.01  # piers reach the bed
    assert heights_by_ray(terrain, over + 0.01, "road") == pytest.approx(over[:, 2], abs=0.05)
    assert distances_to_road(terrain, vertices(part(terrain, "roadside"))).min() > 2


def test_a_road_can_run_wholly_over_water(scene):
    terrain = sw.Terrain.create(np.zeros((2, 2)), resolution=8, water="SEA")
    terrain.set_road(RING / 4)
    assert terrain.road[:, 2].min() > terrain.water_level + 3
    assert terrain.ground.heights.max() == 0


def test_a_clearing_is_level_with_the_road_through_it(terrain):
    untouched = terrain.ground.heights
    square = [(120, -30), (180, -30), (180, 30), (120, 30)]
    terrain.object.location.z = 5
    assert terrain.set_clearing("Town", square, level=30) == 30
    level = terrain.set_clearing("Mill", [(0, 0)], radius=20)
    xy = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    assert terrain.height_at(xy * 30 + (150, 0)) == pytest.approx(30, abs=1e-3)
    assert terrain.height_at(xy * 14) == pytest.approx(level, abs=1e-3)
    terrain.set_road(RING)
    inside = shapely.contains_xy(shapely.Polygon(square).buffer(-4), *terrain.road[:, :2].T)
    assert terrain.road[inside, 2] == pytest.approx(30, abs=0.05)
    terrain.remove_road()
    for name in list(terrain.clearings):
        terrain.remove_clearing(name)
    assert (terrain.ground.heights == untouched).all()


def test_a_road_that_turns_straight_back_is_still_even(terrain, tmp_path):
    spurs = "M30 30H70H88H70Q80 50 70 70V91V70H30H13H30Z"
    terrain.set_road(write_svg(tmp_path, f'<path d="{spurs}"/>'))
    assert_good_road(terrain, gap=0.6)
