import numpy as np
import pytest
import shapely
import stonewright as sw
import trimesh
from mathutils import Vector
from towns import inner, round_grid, scattered_cells

DOWN, UP = (0, 0, -1), (0, 0, 1)


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(irregularity=1.0))


def shell_of(grid, vertex):
    centers = grid.vertices[grid.triangles[(grid.triangles == vertex).any(axis=1)]].mean(axis=1)
    x, y = (centers - grid.vertices[vertex]).T
    return centers[np.argsort(np.arctan2(y, x))]


def shell_triangles(town, cell):
    vertex, layer = cell
    rim, hub = shell_of(town.grid, vertex), town.grid.vertices[vertex]
    low, high = (town.layer_height * (layer + half) for half in (-0.5, 0.5))
    for a, b in zip(rim, np.roll(rim, -1, axis=0), strict=True):
        yield from ([(*hub, z), (*a, z), (*b, z)] for z in (low, high))
        yield from ([(*a, low), (*b, low), (*b, high)], [(*a, low), (*b, high), (*a, high)])


def first_hit(triangles, origin, direction):
    """The distance to each triangle, by brute force."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    distances = ((triangles[:, 0] - origin) * normals).sum(axis=1) / (normals @ direction)
    weights = trimesh.triangles.points_to_barycentric(
        triangles, origin + np.outer(distances, direction)
    )
    return np.where((weights > 0).all(axis=1) & (distances > 0), distances, np.inf)


def test_rays_from_any_direction_agree_with_brute_force(town):
    town.fill(scattered_cells(town.grid, 0, share=0.15))
    owned = [(cell, t) for cell in town.cells for t in shell_triangles(town, cell)]
    triangles, random, met = np.array([t for _, t in owned]), np.random.default_rng(0), set()
    for _ in range(300):
        target = random.uniform((-28, -28, 0), (28, 28, 16))
        direction = trimesh.unitize(random.normal(size=3))
        origin = target - direction * random.choice([8, 90])
        if town.cell_at(origin) in town.cells:
            continue
        distances, hit = (
            first_hit(triangles, origin, direction),
            town.raycast(origin, direction * 3),
        )
        if hit is None:
            assert distances.min() == np.inf
        elif hit.cell is None:
            assert hit.position.z == pytest.approx(0, abs=1e-4) and hit.distance < distances.min()
            assert hit.adjacent == town.cell_at(hit.position)
        else:
            assert hit.cell == owned[distances.argmin()][0]
            assert hit.position[:] == pytest.approx(origin + direction * distances.min(), abs=1e-4)
            assert hit.adjacent == town.cell_at(origin + direction * (hit.distance - 1e-6))
            assert hit.adjacent not in town.cells
        met.add(
            "miss" if hit is None else hit.cell and hit.adjacent and hit.adjacent[1] - hit.cell[1]
        )
    assert met == {"miss", None, -1, 0, 1}


def test_cell_at_agrees_with_shapely(town):
    shells = {vertex: shapely.Polygon(shell_of(town.grid, vertex)) for vertex in inner(town.grid)}
    for x, y, z in np.random.default_rng(1).uniform((-26, -26, -1.7), (26, 26, 30), (200, 3)):
        inside = [vertex for vertex, shell in shells.items() if shapely.contains_xy(shell, x, y)]
        expected = (inside[0], round(z / town.layer_height)) if inside else None
        assert town.cell_at((x, y, z)) == expected
    assert town.cell_at((0, 0, -2)) is None


def test_straight_down_and_up(town):
    vertex = town.grid.nearest((0, 0))
    x, y = town.grid.vertices[vertex]
    water = town.raycast((x, y, 50), DOWN)
    assert (water.cell, water.adjacent, water.position.z) == (None, (vertex, 0), 0)
    town.add((vertex, 3))
    top, underside = town.raycast((x, y, 50), DOWN), town.raycast((x, y, -50), UP)
    assert (top.cell, top.adjacent, underside.adjacent) == ((vertex, 3), (vertex, 4), (vertex, 2))
    assert top.position.z == pytest.approx(3.5 * town.layer_height)
    town.add((vertex, 0))
    assert town.raycast((x, y, -50), UP).adjacent is None
    assert town.raycast((x, y, 50), UP) is None


def test_outer_vertices_are_never_offered(town):
    town.fill((vertex, 0) for vertex in inner(town.grid))
    for x, y in town.grid.vertices[town.grid.outer]:
        assert town.raycast((x, y, 50), DOWN) is None
        side = town.raycast((2 * x, 2 * y, 1), (-x, -y, 0))
        assert side.cell in town.cells and side.adjacent is None


def test_a_lattice_has_no_rays_that_slip_between_shells(scene):
    town = sw.Town.create(sw.make_grid([(0, 0), (40, 0), (40, 40), (0, 40)], irregularity=0))
    for triangle in town.grid.triangles[~town.grid.outer[town.grid.triangles].any(axis=1)]:
        x, y = town.grid.vertices[triangle].mean(axis=0)
        assert town.raycast((x, y, 9), DOWN).adjacent[0] in triangle


@pytest.mark.parametrize("parented", [False, True])
def test_a_transform_set_on_the_line_before_is_seen(town, parented):
    vertex = town.grid.nearest((5, 5))
    town.fill([(vertex, 0), (vertex, 1)])
    mover = town.object
    if parented:
        mover = town.object.parent = sw.Town.create(town.grid).object
    mover.location, mover.rotation_euler, mover.scale = (100, -30, 7), (0.4, 0.2, 1), (2, -1, 0.5)
    x, y = town.grid.vertices[vertex]
    above, top = (mover.matrix_basis @ Vector((x, y, z * town.layer_height)) for z in (9, 1.5))
    hit = town.raycast(above, top - above)
    assert (hit.cell, hit.adjacent) == ((vertex, 1), (vertex, 2))
    assert hit.position[:] == pytest.approx(top[:], abs=1e-3)
    assert town.cell_at(above) == (vertex, 9)
