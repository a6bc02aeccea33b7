"""Moving, copying and raising parts of a town."""

import itertools
import math
import warnings
from collections import Counter
from functools import cache

import bpy
import numpy as np
import pytest
import stonewright as sw
from stonewright.geometry.cells.table import Cells
from stonewright.geometry.town.cells import cells_of, table_of
from stonewright.geometry.town.foundation import Foundation
from stonewright.geometry.town.grid_cache import GridCache
from stonewright.geometry.town.paths import TownPath
from stonewright.geometry.town.regions.landing import LandingGround
from stonewright.geometry.town.regions.region import TownRegion
from stonewright.scene.town.stored import write_foundation
from towns import fingerprints, generated_cells, inner, neighbors, round_grid

GROUND = ("street", "garden", "rock")


@cache
def rings_of(grid):
    rings = [set() for _ in grid.vertices]
    for triangle in grid.triangles.tolist():
        for a, b in itertools.permutations(triangle, 2):
            rings[a].add(b)
    return rings


@cache
def cache_of(grid):
    return GridCache(grid)


def parts_of(grid, cells):
    """The joined sets among some cells, or among a mapping's cells of equal value."""
    values = cells if isinstance(cells, dict) else dict.fromkeys(cells)
    left, parts = set(values), []
    while left:
        part = [left.pop()]
        for v, k in part:
            near = {(v, k - 1), (v, k + 1), *((u, k) for u in rings_of(grid)[v])} & left
            part += (near := {each for each in near if values[each] == values[v, k]})
            left -= near
        parts.append(set(part))
    return parts


def nearest_few(grid, xy, count):
    points = grid.vertices.tolist()
    return sorted(inner(grid), key=lambda v: math.dist(points[v], xy))[:count]


def row_from(grid, xy, angle, count):
    row, heading = [grid.nearest(xy)], (math.cos(angle), math.sin(angle))
    while len(row) < count:
        row.append(max(rings_of(grid)[row[-1]], key=lambda v: grid.vertices[v] @ heading))
    return row


def landed(grid, colors, offset, turn, foundation=None):
    """Cells that are moved on an otherwise empty grid: {old: new}, and all that is filled."""
    table, prepared, foundation = table_of(colors), cache_of(grid), foundation or Foundation()
    region = TownRegion.of(prepared.adjacency, table, table.keys, foundation)
    middle = region.middle + np.divide(offset, grid.edge_length)
    landing = LandingGround.of(prepared, foundation, Cells.of()).land(region, middle, turn)
    assert not landing.refusal
    old, new, filled = (
        list(map(tuple, cells_of(keys).tolist()))
        for keys in (table.keys, landing.keys, landing.filled.keys)
    )
    return dict(zip(old, new, strict=True)), set(filled)


def wanted_places(grid, vertices, offset, turn):
    places = grid.vertices[list(vertices)] @ (1, 1j)
    return places.mean() + (places - places.mean()) * np.exp(1j * turn) + complex(*offset)


def strays(grid, moved, offset, turn):
    """How far each column is from its exact place, in grid edges."""
    columns = {old[0]: new[0] for old, new in moved.items()}
    places = grid.vertices[list(columns.values())] @ (1, 1j)
    return abs(places - wanted_places(grid, columns, offset, turn)) / grid.edge_length


def joins(grid, vertices):
    pairs = itertools.combinations(enumerate(vertices), 2)
    return {(i, j) for (i, a), (j, b) in pairs if b in rings_of(grid)[a]}


def tries(count, irregularity):
    random = np.random.default_rng(count)
    for index in range(count):
        start, offset = random.uniform(-14, 14, (2, 2))
        yield round_grid(80.0, irregularity), start, offset, random.uniform(0, 7) * (index % 2)


@pytest.mark.parametrize("irregularity", [0.0, 0.5, 1.0])
def test_a_lone_column_lands_on_the_nearest_vertex(irregularity):
    for grid, start, offset, turn in tries(20, irregularity):
        vertex = grid.nearest(start)
        moved, _ = landed(grid, {(vertex, k): 1 for k in range(4)}, offset, turn)
        target = grid.nearest(grid.vertices[vertex] + offset)
        assert moved == {(vertex, k): (target, k) for k in range(4)}


@pytest.mark.parametrize("irregularity", [0.0, 0.5, 1.0])
def test_a_row_stays_a_row_and_a_small_block_a_block(irregularity):
    for index, (grid, start, offset, turn) in enumerate(tries(24, irregularity)):
        row, block = row_from(grid, start, index, 2 + index // 3), nearest_few(grid, start, 3)
        for shape in (row, block, nearest_few(grid, start, 4 + index % 3)):
            moved, _ = landed(grid, {(v, 1): 1 for v in shape}, offset, turn)
            after = joins(grid, [moved[v, 1][0] for v in shape])
            assert after == joins(grid, shape) if shape is row else after >= joins(grid, shape)
            assert strays(grid, moved, offset, turn).max() < 1.8


def test_a_short_straight_row_gets_no_kink_at_any_turn():
    for grid, start, offset, turn in tries(16, 0.0):
        row = row_from(grid, start, 0.1, 4)
        moved, _ = landed(grid, {(v, 1): 1 for v in row}, offset, turn)
        steps = np.diff(grid.vertices[[moved[v, 1][0] for v in row]] @ (1, 1j))
        assert np.abs(np.angle(steps[1:] / steps[:-1])).max() < 0.3


@pytest.mark.parametrize("irregularity", [0.0, 0.5, 1.0])
def test_towers_that_were_apart_stay_apart(irregularity):
    for grid, start, offset, turn in tries(12, irregularity):
        towers = []
        for vertex in nearest_few(grid, start, 20):
            towers += [vertex] * rings_of(grid)[vertex].isdisjoint(towers)
        moved, _ = landed(grid, {(v, 1): 1 for v in towers}, offset, turn)
        assert len(parts_of(grid, moved.values())) == len(towers)


@pytest.mark.parametrize("irregularity", [0.0, 0.5, 1.0])
def test_a_quarter_keeps_every_cell_and_every_building(irregularity):
    town = generated_cells(round_grid(80.0, irregularity), seed=1)
    for index, (grid, start, offset, turn) in enumerate(tries(6, irregularity)):
        taken = set(nearest_few(grid, start, (30, 120, 400)[index // 2]))
        colors = {cell: color for cell, color in town.items() if cell[0] in taken}
        moved, _ = landed(grid, colors, offset, turn)
        assert len(set(moved.values())) == len(colors)
        houses = {cell: color for cell, color in colors.items() if cell[1]}
        for part in parts_of(grid, houses) + parts_of(grid, list(colors)):
            assert len(parts_of(grid, [moved[cell] for cell in part])) == 1
        distances = strays(grid, moved, offset, turn)
        assert distances.mean() < 1 and distances.max() < 4


@pytest.mark.parametrize("layer", [0, 1])
def test_no_hole_opens_in_a_square_or_a_large_block(layer):
    for grid, start, offset, turn in tries(6, 1.0):
        cells = {(v, k): 1 for v in nearest_few(grid, start, 150) for k in range(layer + 1)}
        _, filled = landed(grid, cells, offset, turn)
        gaps = {(v, layer) for v in range(len(grid.vertices))} - filled
        assert len(parts_of(grid, gaps)) == 1


def test_a_courtyard_between_several_houses_stays_enclosed():
    enclosed = 0
    for index, (grid, start, offset, turn) in enumerate(tries(24, 1.0)):
        yard = set(nearest_few(grid, start, 1 + index % 4))
        ring = set().union(*(rings_of(grid)[v] for v in yard)) - yard
        cells = {(v, 1): int(math.atan2(*grid.vertices[v] - start) + 4) for v in ring}
        cells |= {(v, 0): 0 for v in ring.union(nearest_few(grid, start, 25))}
        moved, filled = landed(grid, cells, offset, turn)
        inside = {moved[v, 0][0] for v in yard}
        enclosed += all(u in inside or (u, 1) in filled for v in inside for u in rings_of(grid)[v])
    assert enclosed >= 21  # A place may have no ring of so few vertices.


def test_on_a_slope_a_house_stays_level_and_stands_on_the_terrain():
    for grid, start, offset, turn in tries(12, 0.5):
        heights = (grid.vertices @ (0.12, 0.05) + 12).astype(np.float32)
        levels = np.ceil(heights - 0.4).astype(np.uint8)
        slope = Foundation(bytes([1] * len(levels)), 0, heights.tobytes(), levels.tobytes())
        row = row_from(grid, start, turn, 3)
        top = int(levels[row].max()) + 2
        house = {(v, k): 1 for v in row for k in range(levels[v] + 1, top + 1)}
        moved, filled = landed(grid, house, offset, turn, slope)
        assert len({new[1] - old[1] for old, new in moved.items()}) == 1
        assert min(k - int(levels[v]) for v, k in moved.values()) == 1
        assert all(k == levels[v] or (v, k - 1) in filled for v, k in filled)


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(32.0))


def build(town, xy, count=1, storeys=2, color=3):
    """A house on its quay. Gives the house's cells."""
    vertices = nearest_few(town.grid, xy, count)
    town.fill([(v, k) for v in vertices for k in range(storeys + 1)], color)
    return [(v, k) for v in vertices for k in range(1, storeys + 1)]


def pave(town, xy, count, top, kind="street"):
    vertices = nearest_few(town.grid, xy, count)
    town.fill([(v, k) for v in vertices for k in range(top + 1)], kind=kind)
    return vertices


def offset_to(town, cells, xy):
    return xy - town.grid.vertices[sorted({v for v, _ in cells})].mean(axis=0)


def state(town):
    return dict(town.cells), dict(town.kinds)


def nothing_floats(town):
    return all(not k or (v, k - 1) in town.cells for v, k in town.cells)


def test_a_building_is_the_joined_cells_of_one_color_and_kind(town):
    random = np.random.default_rng(0)
    cells = [(v, k) for v in nearest_few(town.grid, (0, 0), 14) for k in range(3)]
    values = {c: (int(random.integers(2)), str(random.choice(["house", "rock"]))) for c in cells}
    town.fill({c: v[0] for c, v in values.items()}, kind={c: v[1] for c, v in values.items()})
    for part in parts_of(town.grid, values):
        assert town.building_at(max(part)) == sorted(part)


def test_a_house_gets_its_quay_and_leaves_the_old_one(town):
    house = build(town, (-12, 0), 3)
    new = town.move(house, (22, 3))
    assert [k for _, k in new] == [k for _, k in house]
    quays = {(v, 0): "street" for v, _ in house + new}
    assert town.kinds == quays | dict.fromkeys(new, "house")
    assert {town.cells[cell] for cell in new} == {3}
    before = fingerprints(town)
    town.refresh()
    assert before == fingerprints(town)


@pytest.mark.parametrize("kind", GROUND)
def test_a_house_climbs_onto_other_ground_and_down_again(town, kind):
    house = build(town, (-14, 0), 2)
    pave(town, (12, 0), 12, 3, kind)
    before = state(town)
    up = town.move(house, offset_to(town, house, (12, 0)))
    assert {k for _, k in up} == {4, 5} and {town.kinds[v, 3] for v, _ in up} == {kind}
    town.move(up, offset_to(town, up, town.grid.vertices[[v for v, _ in house]].mean(axis=0)))
    assert state(town) == before


def test_on_uneven_ground_a_house_gets_a_plinth_and_layers_add_to_that(town):
    house = build(town, (-14, 0), 3)
    pave(town, (12, 0), 1, 2, "rock")
    new = town.copy(house, offset_to(town, house, town.grid.vertices[town.grid.nearest((12, 0))]))
    assert {k for _, k in new} == {3, 4} and nothing_floats(town)
    higher = town.move(new, (0, 0), layers=2)
    assert higher == [(v, k + 2) for v, k in new] and nothing_floats(town)
    assert {town.kinds[cell] for cell in new} <= set(GROUND)
    assert town.move(higher, (0, 0), layers=-3) == [(v, k - 1) for v, k in new]
    assert town.top_layer == 3 and nothing_floats(town)


def test_an_arch_stays_open_and_a_storey_can_be_copied_onto_its_roof(town):
    left, middle, right = row_from(town.grid, (-14, 0), 0, 3)
    town.fill([(v, k) for v in (left, right) for k in range(3)] + [(middle, 2)])
    gate = town.building_at((middle, 2))
    arch = town.move(gate, (14, 8))[gate.index((middle, 2))]
    assert [cell for cell in town.cells if cell[0] == arch[0]] == [arch]
    tower = build(town, (0, -16))
    assert town.copy(tower[1:], (0, 0), layers=1) == [(tower[0][0], 3)]


def test_ground_goes_into_other_ground_and_stays_under_what_it_carries(town):
    square = pave(town, (-12, 0), 7, 1)
    town.add((square[0], 2))
    pave(town, (12, 0), 19, 1, "garden")
    street = town.building_at((square[0], 0))
    new = town.move(street, offset_to(town, street, (12, 0)))
    assert {k for _, k in new} == {0, 1} and {town.kinds[cell] for cell in new} == {"street"}
    assert [cell for cell in town.cells if cell[0] in square] == [(square[0], k) for k in range(3)]


def test_a_house_may_land_on_its_own_old_cells(town):
    house = build(town, (0, 0), 5)
    before = state(town)
    assert town.move(house, (0.3, 0)) == house and state(town) == before
    new = town.move(house, (4, 0))
    assert set(new) & set(house) and town.building_at(new[0]) == sorted(new)


def test_a_turn_is_counter_clockwise_in_the_grid_however_the_town_stands(town):
    row = row_from(town.grid, (-8, 0), 0, 5)
    town.fill([(v, 1) for v in row])
    town.object.location, town.object.rotation_euler.z, town.object.scale = (9, 9, 9), 1, (2, 2, 2)
    town.settings.wobble = 0.5
    new = town.move([(v, 1) for v in row], (0, 0), turn=math.pi / 2)
    x, y = town.grid.vertices[new[-1][0]] - town.grid.vertices[new[0][0]]
    assert y > 3 * abs(x)


def test_a_copy_goes_cell_for_cell_into_a_town_of_another_size(town):
    house = build(town, (0, 0), 4)
    before = state(town)
    other = sw.Town.create(sw.make_grid([(0, 0), (16, 0), (16, 16), (0, 16)], edge_length=1.5))
    new = town.copy(house, (8, 8), into=other)
    assert state(town) == before and other.building_at(new[0]) == sorted(new)
    assert len(new) == len(house) and nothing_floats(other)
    assert np.allclose(other.cell_centers(new).mean(axis=0)[:2], (8, 8), atol=3)


def test_a_house_on_a_terrains_road_is_warned_of(town):
    road = TownPath(np.array([(-99.0, 0, 0), (99, 0, 0)]), 4.0)
    write_foundation(town.settings, np.zeros(len(town.grid.vertices), bool), 0.0, [road])
    with warnings.catch_warnings(action="error"):
        house = town.move(build(town, (0, -20)), (0, 8))
    with pytest.warns(sw.StonewrightWarning, match="road"):
        house = town.move(house, offset_to(town, house, (0, 0)))
    assert set(house) <= town.cells.keys()


def test_a_refusal_names_its_cause_and_changes_nothing(town):
    tower, other = build(town, (-8, 0)), build(town, (8, 0), 3, color=5)
    before, onto = state(town), offset_to(town, tower, town.grid.vertices[other[0][0]])
    for cause, cells, offset, options in (
        ("off the grid", tower, (-26, 0), {}),
        ("off the grid", other, (1e300, 0), {}),
        ("in the way", tower, onto, {}),
        ("in the way", [(tower[0][0], 0), *tower], onto, {}),
        ("under the water", tower, (0, 8), {"layers": -1}),
        ("past layer 255", tower, (0, 8), {"layers": 255}),
        ("whole number", tower, (0, 8), {"layers": 0.5}),
        ("is empty", [(tower[0][0], 7)], (0, 8), {}),
        ("not a cell", tower[0], (0, 8), {}),
        ("offset", tower, (0, 8, 1), {}),
        ("offset", tower, None, {}),
        ("turn", tower, (0, 8), {"turn": math.nan}),
    ):
        for call in (town.move, town.copy):
            with pytest.raises(sw.StonewrightError, match=cause):
                call(cells, offset, **options)
    with pytest.raises(sw.StonewrightError, match="in the way"):
        town.copy(tower, (0, 0))
    with pytest.raises(sw.StonewrightError, match="not a town"):
        town.copy(tower, (0, 8), into=town.object)
    assert town.move([], (1, 1)) == [] and state(town) == before


def test_storeys_come_and_go_on_buildings_and_never_on_streets(town):
    pave(town, (0, 0), 30, 0)
    tall, low = build(town, (-6, 0), 2, storeys=2), build(town, (6, 0), 2, storeys=1, color=5)
    before = state(town)
    raised = town.add_storey(town.cells)
    tops = {(v, 3) for v, _ in tall} | {(v, 2) for v, _ in low}
    assert set(raised) == set(town.cells) == before[0].keys() | tops
    assert town.building_at(low[0]) == sorted(low + [(v, 2) for v, _ in low])
    assert town.remove_storey(raised) == sorted(before[0]) and state(town) == before
    assert {k for _, k in town.remove_storey(town.cells)} == {0, 1}
    with pytest.raises(sw.StonewrightError, match="no floor to spare"):
        town.remove_storey(town.cells)
    with pytest.raises(sw.StonewrightError, match="they are ground"):
        town.add_storey([cell for cell in town.cells if not cell[1]])


def test_a_roof_over_stepped_ground_stays_level(town):
    (low,) = pave(town, (0, 0), 1, 0)
    high = neighbors(town.grid, low)[0]
    town.fill([(high, 0), (high, 1)], kind="street")
    town.fill(house := [(low, 1), (low, 2), (high, 2)])
    with pytest.raises(sw.StonewrightError, match="no floor to spare"):
        town.remove_storey(house)


def test_the_operators_can_be_called_from_a_script(town):
    ops = bpy.ops.stonewright
    house, square = build(town, (-12, 0), 2), pave(town, (12, 0), 7, 0)
    with pytest.raises(RuntimeError, match="No cell is selected"):
        ops.delete_cells()
    ops.select_cells(origin=(*town.grid.vertices[house[0][0]], 50))
    ops.duplicate_cells(offset=offset_to(town, house, (12, 0)))
    ops.raise_cells()
    ops.copy_cells()
    ops.move_cells(offset=(0, 14), turn=1)
    ops.paste_cells()
    assert Counter(town.kinds.values())["house"] == 4 + 6 + 6
    ops.select_all_cells()
    ops.set_cells_kind(kind="HALL")
    ops.set_cells_kind(kind="GARDEN")
    ops.recolor_cells(color=8)
    assert {(town.kinds[cell], town.cells[cell]) for cell in town.cells if cell[1]} == {("hall", 8)}
    assert {town.kinds[cell] for cell in town.cells if not cell[1]} == {"garden"}
    for vertex in square:  # The open ground goes, and that under the hall stays.
        if (vertex, 0) in town.cells and (vertex, 1) not in town.cells:
            ops.select_cells(origin=(*town.grid.vertices[vertex], 50))
            ops.delete_cells()
    assert nothing_floats(town) and sum((vertex, 0) in town.cells for vertex in square) == 2


def quarter_in(town, radius=13):
    """Copies a generated quarter into a town, so that it is bent already. Gives its cells."""
    source = sw.Town.create(round_grid(32.0, 1.0))
    cells = generated_cells(source.grid, seed=1)
    source.fill(
        {c: k for c, k in cells.items() if math.hypot(*source.grid.vertices[c[0]]) < radius}
    )
    return source.copy(source.cells, (1, 1), into=town)


@pytest.mark.parametrize("takes_all", [True, False])
def test_moves_that_come_back_give_the_same_cells(town, takes_all):
    cells = quarter_in(town)
    before = state(town)
    assert len(town.cells) > len(cells), "no ground was added"
    for steps in ([(6, 0), (-6, 0)], [(5, 1), (-2, 4), (-3, -5)], [(0, 0, math.pi / 2)] * 4):
        for x, y, *turn in steps:
            given = list(town.cells) if takes_all else cells
            cells = town.move(given, (x, y), turn=sum(turn))
            assert len(cells) == len(given) and set(cells) <= town.cells.keys()
        assert state(town) == before


def test_many_nudges_are_one_move_also_after_reopening_and_in_a_copy(town, tmp_path):
    quarter_in(town)
    once, twin = (sw.Town.create(town.grid) for _ in range(2))
    town.copy(town.cells, (5, 0), turn=0.5, into=once)
    expected, names = state(once), (town.object.name, twin.object.name)
    for step in range(5):
        town.move(town.cells, (1, 0), turn=0.1)
        if step == 2:
            bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "town.blend"), copy=True)
            bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "town.blend"))
            town, twin = (sw.Town(bpy.data.objects[name]) for name in names)
    assert state(town) == expected
    town.copy(town.cells, (3, 3), into=twin)
    twin.move(twin.cells, (-3, -3))
    assert state(twin) == expected


def test_what_is_built_by_hand_between_moves_goes_along(town):
    quarter, grid = quarter_in(town), town.grid
    filler = min(town.cells.keys() - set(quarter))
    town.fill([(filler[0], 1), (filler[0], 2)], 9, kind="hall")
    for vertex, layer in quarter[::5]:  # annexes, which join houses as they show
        if layer == 1:
            bare = [(v, 1) for v in rings_of(grid)[vertex] if (v, 1) not in town.cells]
            town.fill(bare[:1], town.cells[vertex, layer])
    before = state(town)
    houses = {cell: (before[0][cell], kind) for cell, kind in before[1].items() if cell[1]}
    moved = dict(zip(before[0], town.move(list(before[0]), (5, 3)), strict=True))
    for part in parts_of(grid, houses):
        assert {moved[cell] for cell in part} <= set(town.building_at(moved[min(part)]))
    assert len({moved[cell] for cell in houses}) == len(houses)
    town.move(town.cells, (-5, -3))
    assert {cell: town.cells[cell] for cell in town.cells if cell[1]} == {
        cell: color for cell, (color, _) in houses.items()
    }


def test_a_move_leaves_no_trail_and_gives_back_the_ground_that_it_covered(town):
    house, _ = build(town, (-14, 0), 3), pave(town, (12, 0), 19, 1, "garden")
    square = [(v, k) for v in pave(town, (0, -16), 7, 1) for k in range(2)]
    before = state(town)
    for cells, steps in ((house, [(6, 9), (8, 5), (-14, -14)]), (square, [(12, 16), (-12, -16)])):
        for offset in steps:
            cells = town.move(cells, offset)
        assert state(town) == before


def test_a_lone_column_goes_by_the_place_where_it_shows(town):
    tower, grid = build(town, (-12, 0)), town.grid
    for offset in [(1.5, 0.4)] * 3 + [(5, 1.5)] * 3:
        target = grid.nearest(grid.vertices[tower[0][0]] + offset)
        tower = town.move(tower, offset)
        assert tower[0] == (target, 1)


@pytest.mark.parametrize("seed", range(4))
def test_a_tower_keeps_its_roof_and_its_details_wherever_it_goes(scene, seed):
    def look(cells):
        names = (each.name for each in town.details if each.cell in cells[1:])
        return town.roof_at(cells[-1]).form, Counter(names)

    town = sw.Town.create(round_grid(32.0), seed=seed)
    tower = build(town, (0, 0), storeys=4)
    town.hide(next(each for each in town.details if each.cell == tower[1]))
    before = look(tower)
    for offset in ((15, 0), (-15, 0), (0, 15)):
        assert look(town.copy(tower, offset)) == before
    assert look(town.move(tower, (0, -15))) == before
    assert town.count_choices().hidden == 4
