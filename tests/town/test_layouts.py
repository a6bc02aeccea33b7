import numpy as np
import pytest
import stonewright as sw
from hills import largest_share, part_at, street_rows
from stonewright.geometry.outlines.shapes import ready_made
from towns import inner, neighbors, round_grid

LAYOUTS = ["HARBOR", "HILL_TOWN", "CASTLE", "VILLAGE"]


@pytest.fixture
def town(scene):
    return sw.Town.create(round_grid(56.0))


def tops(town, kind):
    """The highest layer of each column that has a kind."""
    return {vertex: layer for (vertex, layer), each in town.kinds.items() if each == kind}


def enclosed(town, inside, walls):
    """The vertices that can be reached from some, with no step onto a wall."""
    for vertex in inside:
        inside += [n for n in neighbors(town.grid, vertex) if n not in walls and n not in inside]
    return inside


def test_the_arguments_of_the_first_release_give_a_flat_town(town):
    town.generate(seed=2, density=0.8, height=3)
    assert {kind for (_, layer), kind in town.kinds.items() if layer} == {"house"}


def test_a_hill_town_has_a_hall_on_a_square_inside_a_wall(town):
    town.generate(hill=6, walls=True)
    assert set(town.kinds.values()) == {"house", "street", "garden", "rock", "rampart", "hall"}
    graph, hall = town.walk_graph(), tops(town, "hall")
    streets = graph.cells[street_rows(town, graph)]
    assert streets[:, 1].min() == 0 and 6 <= streets[:, 1].max() <= 8
    base = min(layer for (_, layer), kind in town.kinds.items() if kind == "hall") - 1
    beside = {(each, base) for vertex in hall for each in neighbors(town.grid, vertex)}
    square = beside & set(map(tuple, streets.tolist()))
    assert base >= 4 and len(square) >= 4 and {part_at(graph, each) for each in square} == {0}
    assert max(hall.values()) >= np.median(list(hall.values())) + 2  # the belfry

    # Without its gates, no way leads from the hall to the sea.
    ramparts = tops(town, "rampart")
    assert not town.grid.outer[enclosed(town, list(hall), ramparts)].any()
    assert [vertex for vertex, _ in streets.tolist() if vertex in ramparts]
    walk = np.array([town.kinds[tuple(cell)] == "rampart" for cell in graph.cells.tolist()])
    assert (graph.parts[walk] == 0).mean() > 0.5


@pytest.mark.filterwarnings("ignore::stonewright.StonewrightWarning")
@pytest.mark.parametrize("seed", range(12))
def test_the_streets_of_any_layout_are_joined(scene, seed):
    random = np.random.default_rng(seed)
    outline = ready_made("ISLAND", random.uniform(20, 110), seed=seed)
    town = sw.Town.create(sw.make_grid(outline, irregularity=random.random(), seed=seed), seed=seed)
    town.generate(
        layout=LAYOUTS[seed % 4],
        density=random.choice([0, 0.4, 0.7, 1]),
        height=random.choice([1, 3, 6]),
        hill=random.integers(town.highest_hill + 1) * (seed % 8 > 0),
        walls=seed % 3 == 1,
    )
    graph = town.walk_graph()
    assert largest_share(graph.parts[street_rows(town, graph)]) >= 0.95


@pytest.mark.parametrize("seed", range(5))
def test_on_a_small_island_the_wall_has_a_gate_and_the_hall_is_inside(scene, seed):
    town = sw.add_town("ISLAND", seed=seed)
    town.generate(hill=None, walls=True, height=3)
    ramparts, graph = tops(town, "rampart"), town.walk_graph()
    assert not town.grid.outer[enclosed(town, list(tops(town, "hall")), ramparts)].any()
    assert set(graph.cells[street_rows(town, graph), 0].tolist()) & set(ramparts)


def test_narrow_land_is_built_along_its_whole_length(scene):
    town = sw.Town.create(sw.make_grid([(-70, -9), (70, -9), (70, 9), (-70, 9)]))
    town.generate(layout="HILL_TOWN", hill=None)
    assert np.ptp(town.grid.vertices[list(tops(town, "house")), 0]) > 100


def test_the_layouts_differ_as_their_names_say(town):
    counts = {}
    for layout in LAYOUTS:
        town.generate(layout=layout, hill=0 if layout == "HARBOR" else 3, height=3)
        counts[layout] = {kind: len(tops(town, kind)) for kind in ("house", "rampart", "hall")}
    assert [bool(each["rampart"]) for each in counts.values()] == [False, False, True, False]
    assert [bool(each["hall"]) for each in counts.values()] == [False, True, True, True]
    assert counts["VILLAGE"]["house"] < 0.7 * counts["HILL_TOWN"]["house"]


def test_a_hill_town_depends_on_its_settings_alone(town):
    town.generate(seed=1, hill=None)
    first = dict(town.cells), dict(town.kinds)
    town.generate(seed=2, hill=None)
    assert town.cells != first[0]
    town.settings.seed = 7
    town.generate(seed=1, hill=town.default_hill)
    assert (town.cells, town.kinds) == first


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"hill": 60}, "too large for this grid"),
        ({"hill": 400}, "too large for this grid"),
        ({"hill": -1}, "hill"),
        ({"hill": "steep"}, "hill"),
        ({"layout": "CITY"}, "HILL_TOWN"),
    ],
)
def test_bad_settings_change_nothing(town, bad, words):
    town.add(cell := (inner(town.grid)[0], 0))
    with pytest.raises(sw.StonewrightError, match=words):
        town.generate(**bad)
    assert town.cells == {cell: 0}


@pytest.mark.parametrize("radius", [5.0, 9.0, 14.0])
def test_a_grid_too_small_for_a_wall_gets_a_note(scene, radius):
    town = sw.Town.create(round_grid(radius))
    with pytest.warns(sw.StonewrightWarning, match="no wall"):
        town.generate(hill=None, walls=True)
    assert "street" in town.kinds.values()
