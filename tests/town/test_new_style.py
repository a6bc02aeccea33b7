"""A whole style in one file: flat roofs, a parapet, and a door to each street."""

import manifold3d
import numpy as np
import pytest
from stonewright.geometry.core.palette import LAWN, STONE, WOOD, Material
from stonewright.geometry.core.patterns import Flagstones, Patterns, RunningBond
from stonewright.geometry.core.steps import finish
from stonewright.geometry.town.ids import PropRole
from stonewright.geometry.town.kit import town_pieces
from stonewright.geometry.town.measures import Measures
from stonewright.geometry.town.props import Prop, PropTable
from stonewright.geometry.town.style import Rule, Style
from stonewright.geometry.town.sweeps import rings_along
from stonewright.geometry.town.whole import apart, shell_of, whole_of
from towns import (
    builder_of,
    generated_cells,
    inner,
    is_closed_and_manifold,
    round_grid,
    scattered_cells,
    tree_of,
)

MEASURES = Measures(
    layer_height=0.7, keel=-0.4, springing=0.2, eave=0.5, quay=0.3, crown=0.6, ridge=0.5
)
ADOBE = RunningBond((Material.WALL,), 0.3, 0.14, 0.5, 0.05, *(0.004, 0.01, 0.9) * 2)
PATTERNS = Patterns(ADOBE, ADOBE._replace(materials=()), Flagstones((), 0.2, 0, 0, 0.02, 0.05, 0.8))


def draw_door(sketch):
    sketch.box((-0.1, 0.1), (0, 0.02), (0, 0.4), WOOD)


def draw_parapet(sketch, case):
    profile = [(-0.05, 0), (-0.05, 0.1), (0.01, 0.1), (0.01, 0)]
    for wall in case.walls():
        if wall.has_eave and not case.water:
            rings = rings_along(case, wall, (0, 1), [case.floor] * 2, profile, layer=0)
            sketch.loft(rings, STONE, closed=False)


def place_doors(context):
    walls, door = context.convex_walls, context.props["door"]
    on_a_street = walls.both(context.site.street & context.site.open, -1)
    doors = walls.take(
        walls.best_of_each_cell(on_a_street & context.fits(door, walls), walls.length)
    )
    context.put_on(doors, PropRole.OPENING, door, context.measures.flat_top(doors.layer - 1))


FLAT = Style(
    measures=MEASURES,
    patterns=PATTERNS,
    trims={"parapet": draw_parapet},
    props=PropTable({"Doors": {"door": Prop(draw_door, wall=0.25)}}),
    prop_rules=[Rule(place_doors, "OPENINGS")],
)

GRID = round_grid(30.0, irregularity=1.0)
LAYER = MEASURES.layer_height * GRID.edge_length


def solid_of(mesh):
    starts = np.cumsum(mesh.sizes) - mesh.sizes
    fans = [
        (s, s + i, s + i + 1)
        for s, n in zip(starts, mesh.sizes, strict=True)
        for i in range(1, n - 1)
    ]
    triangles = mesh.corners[np.array(fans)].astype(np.uint32)
    return manifold3d.Manifold(manifold3d.Mesh(mesh.points.astype(np.float32), triangles))


@pytest.mark.parametrize("style", [FLAT, Style(MEASURES, PATTERNS)], ids=["flat", "measures alone"])
@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_any_cells_give_a_closed_town(style, share):
    cells = scattered_cells(GRID, 1, share)
    builder = builder_of(GRID, cells, style)
    assert is_closed_and_manifold(shell_of(builder))
    cell_volume = 3**0.5 / 2 * GRID.edge_length**2 * LAYER
    assert 0.6 < solid_of(shell_of(builder)).volume() / (len(cells) * cell_volume) < 1.3
    assert (len(whole_of(builder).sizes) > len(shell_of(builder).sizes)) == (style is FLAT)


def test_a_generated_town_has_flat_roofs_at_the_styles_heights():
    cells = generated_cells(GRID, 2, FLAT)
    shell = shell_of(builder_of(GRID, cells, FLAT))
    assert is_closed_and_manifold(shell) and LAWN not in shell.paints()
    tree, tops = tree_of(shell), dict(sorted(cells))
    assert max(tops.values()) > 2
    for vertex, layer in tops.items():
        point, normal, *_ = tree.ray_cast((*GRID.vertices[vertex] + 0.3, 99), (0, 0, -1))
        assert point.z == pytest.approx((layer + 0.5 if layer else 0.3) * LAYER, abs=1e-4)
        assert normal.z == pytest.approx(1)


def test_its_own_rule_places_its_own_prop():
    house = GRID.nearest((0, 0))
    cells = {(vertex, 0): 0 for vertex in inner(GRID)} | {(house, 1): 0, (house, 2): 0}
    ((name, _, (matrix,)),) = finish(apart(builder_of(GRID, cells, FLAT)))[1]
    assert name == "door" and matrix[2, 3] == pytest.approx(0.3 * LAYER)
    assert (
        tree_of(shell_of(builder_of(GRID, cells, FLAT))).find_nearest(matrix[:3, 3] + (0, 0, 1))[3]
        < 1e-4
    )
    bare = builder_of(GRID, cells, FLAT, skipped_rules=frozenset({"OPENINGS"}))
    assert not finish(apart(bare))[1]


def test_an_artists_kit_lays_out_its_pieces():
    pieces = town_pieces(FLAT)
    assert [name for name, piece in pieces.items() if not piece.is_module] == ["door"]
    assert pieces["land-roof-roof-roof"].model.points[:, 2] == pytest.approx(0.5 * 0.7)


def test_chances_that_would_leave_a_prop_out_are_refused():
    props = PropTable({"Doors": {"door": Prop(draw_door), "gate": Prop(draw_door)}})
    with pytest.raises(ValueError, match="more than 1"):
        props.pick(np.zeros(1), {"door": 1, "gate": 0.1})
