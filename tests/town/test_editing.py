import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.core import palette
from towns import (
    are_same_faces,
    chunk_objects,
    column_cells,
    faces_of,
    inner,
    is_whole,
    round_grid,
    scattered_cells,
    shown,
)


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid())


def test_cells_follow_a_plain_dictionary(town):
    a, b = (town.grid.nearest(xy) for xy in ((0, 0), (9, 0)))
    only_water = shown(town)
    town.add((a, 0))
    town.add((a, 1), color=3)
    town.fill([(b, 0), (b, 1), (b, 1)], color=5)
    town.paint((b, 1), 7)
    town.remove((b, 0))
    town.remove((b, 9))
    assert town.cells == {(a, 0): 0, (a, 1): 3, (b, 1): 7}
    with pytest.raises(TypeError):
        town.cells[a, 2] = 0
    town.clear(town.cells)
    assert town.cells == {}
    assert np.array_equal(shown(town), only_water)


@pytest.mark.parametrize("seed", range(4))
def test_clicks_in_any_order_show_what_one_fill_shows(scene, seed):
    grid = round_grid(34.0, irregularity=seed / 3, seed=seed)
    town = sw.Town.create(grid, seed=seed)
    town.fill(
        column_cells(grid, seed, tallest=3) if seed % 2 else scattered_cells(grid, seed, 0.45, 3)
    )
    random = np.random.default_rng(seed)
    for click in range(45):
        cell = int(random.choice(inner(grid))), int(random.choice([0, 1, 1, 1, 2, 2, 3, 6]))
        if cell not in town.cells:
            town.add(cell, int(random.integers(10)))
        elif click % 4:
            town.remove(cell)
        else:
            town.paint(cell, int(random.integers(10)))
    assert is_whole(town)


def test_a_click_rewrites_only_chunks_near_it(scene):
    grid = round_grid(60.0)
    town = sw.Town.create(grid)
    town.fill(column_cells(grid, 0, built=0.3, tallest=2))
    chunks = chunk_objects(town)
    for chunk in chunks:
        chunk.data.attributes.new("untouched", "BOOLEAN", "POINT")
    vertex = grid.nearest((20, 10))
    town.fill([(vertex, layer) for layer in range(4)], color=2)
    rewritten = [chunk for chunk in chunks if "untouched" not in chunk.data.attributes]
    assert 1 <= len(rewritten) <= 3 < len(chunks) / 8
    for chunk in rewritten:
        nearest = np.hypot(*(faces_of(chunk.data)[:, :2] - grid.vertices[vertex]).T).min()
        assert nearest < 3 * grid.edge_length


def test_the_seed_changes_the_details_and_keeps_the_cells(town):
    town.fill(cells := column_cells(town.grid, 1))
    before = shown(town)
    town.settings.seed = 8
    assert not np.array_equal(shown(town), before)
    assert town.cells == cells
    assert is_whole(town)


def test_to_mesh_is_one_valid_mesh_where_the_town_stands(town):
    town.settings.grass_density, town.settings.water = 0, "NONE"
    town.fill(column_cells(town.grid, 2))
    town.object.location, town.object.scale = (5, 6, 7), (2, 2, 2)
    obj = town.to_mesh()
    assert obj.name in bpy.context.scene.objects and not obj.select_get()
    assert (tuple(obj.location), tuple(obj.scale)) == ((5, 6, 7), (2, 2, 2))
    assert not obj.data.validate()
    assert are_same_faces(faces_of(obj.data), shown(town))


@pytest.mark.parametrize("color", [0, 4, 9])
def test_walls_show_their_cell_s_color_through_the_packed_palette(town, color):
    vertex = town.grid.nearest((0, 0))
    town.fill([(vertex, layer) for layer in range(4)], color)
    mesh = town.to_mesh(details=False).data
    (texture,) = (node for node in mesh.materials[0].node_tree.nodes if node.type == "TEX_IMAGE")
    assert texture.image.packed_file and texture.interpolation == "Closest"
    width, height = texture.image.size
    pixels = np.array(texture.image.pixels).reshape(height, width, 4)
    walls = [face for face in mesh.polygons if abs(face.normal.z) < 0.1 and face.center.z > 2]
    assert walls
    for face in walls:
        u, v = mesh.uv_layers[0].uv[face.loop_start].vector
        assert int(u * 8) == palette.Material.WALL
        assert pixels[int(v * height), int(u * width), :3] == pytest.approx(
            town.palette[color], abs=0.005
        )


def test_progress_rises_to_one(scene):
    town = sw.Town.create(round_grid(40.0))
    shares = []
    town.fill(column_cells(town.grid, 0), progress=shares.append)
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] == 1


def test_the_selection_is_left_alone(scene):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    town = sw.Town.create(round_grid())
    town.add((town.grid.nearest((0, 0)), 0))
    assert bpy.context.selected_objects == [cube] and bpy.context.object == cube
    assert set(scene.objects) == {cube, town.object}


def refusals(town):
    good, outer = town.grid.nearest((0, 0)), int(np.flatnonzero(town.grid.outer)[0])
    return {
        "outer vertex": lambda: town.fill([(good, 1), (outer, 0)]),
        "is unknown": lambda: town.add((len(town.grid.vertices), 0)),
        r"\(-1, 0\) is unknown": lambda: town.remove((-1, 0)),
        "unknown layer": lambda: town.add((good, -1)),
        "to 255": lambda: town.add((good, 10**6)),
        "None is not a cell": lambda: town.add(town.cell_at((500, 0, 0))),
        "as whole numbers": lambda: town.add((good, 1.5)),
        "is not a cell": lambda: town.fill((good, 1)),
        "not a list": lambda: town.clear(5),
        "from 0 to 9": lambda: town.add((good, 1), color=10),
        "'red'": lambda: town.fill({(good, 1): "red"}),
        "nothing to paint": lambda: town.paint((good, 5), 1),
        "direction is zero": lambda: town.raycast((0, 0, 9), (0, 0, 0)),
        "finite": lambda: town.cell_at((0, float("nan"), 0)),
        "needs a grid": lambda: sw.Town.create([(0, 0), (9, 0), (0, 9)]),
        "whole number": lambda: sw.Town.create(town.grid, seed=0.5),
        "is not a town": lambda: sw.Town(None),
    }


def test_bad_input_is_refused_by_name_and_changes_nothing(town):
    town.add((town.grid.nearest((0, 0)), 0))
    cells, faces, objects = town.cells, shown(town), len(bpy.data.objects)
    for words, attempt in refusals(town).items():
        with pytest.raises(sw.StonewrightError, match=words):
            attempt()
    assert town.cells == cells and len(bpy.data.objects) == objects
    assert np.array_equal(shown(town), faces)


def test_too_many_cells_are_refused(scene):
    town = sw.Town.create(round_grid(75.0))
    with pytest.raises(sw.StonewrightError, match="limit of 250,000"):
        town.fill((vertex, layer) for vertex in inner(town.grid) for layer in range(256))
    assert not town.cells


def test_the_top_layer_can_be_built_on(town):
    town.add((town.grid.nearest((0, 0)), 255))
    assert shown(town)[:, 2].max() > 255 * town.layer_height
