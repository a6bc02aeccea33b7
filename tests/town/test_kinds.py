"""What each kind of cell builds, and what holds wherever two kinds meet."""

from collections import Counter

import numpy as np
import pytest
import stonewright as sw
from kind_samples import KINDS, builder_of_kinds, clustered_kinds, scattered_kinds, stack
from mathutils import Vector
from stonewright.geometry.core import palette
from stonewright.geometry.core.mesh import Mesh
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.styles.harbor.site import WHITE
from stonewright.geometry.town.collision import collider_batches
from stonewright.geometry.town.whole import shell_of, whole_of
from towns import inner, is_closed_and_manifold, neighbors, round_grid, shown, tree_of

GRID = round_grid(30.0)
MIDDLE = GRID.nearest((0, 0))
RING = neighbors(GRID, MIDDLE)
EDGE, LAYER = 4.0, 3.6
QUAY = stack(inner(GRID), "street", 0, 0)
NEW_PROPS = {name for group in list(HARBOR.props.groups.values())[5:] for name in group}


def within(x, y):
    return [v for v in inner(GRID) if (np.abs(GRID.vertices[v]) < (x, y)).all()]


def row(start, way, length):
    """Neighbors in a line, as straight as the grid allows."""
    found = [start]
    while len(found) < length:
        ring = neighbors(GRID, found[-1])
        steps = GRID.vertices[ring] - GRID.vertices[found[-1]]
        found.append(ring[(steps @ way / np.hypot(*steps.T)).argmax()])
    return found


WALL = row(GRID.nearest((-12, 0)), (1, 0), 7)
NAVE = within(10, 3.7)
CHURCH = QUAY | stack(NAVE, "hall", 1, 3)
GATE = QUAY | stack(WALL, "rampart", 1, 2) | {(WALL[3], 1): "street"}


def placed(kinds, **options):
    """The positions of each prop, in meters."""
    props, found = builder_of_kinds(GRID, kinds, **options).plan().props, {}
    for prop, placement in zip(props.prop, props.placements, strict=True):
        found.setdefault(HARBOR.props.names[prop], []).append(placement[:3] * EDGE)
    return found


def counts(kinds, **options):
    return Counter({name: len(each) for name, each in placed(kinds, **options).items()})


def top_of(model, xy):
    return tree_of(model).ray_cast(Vector((*xy, 99)), Vector((0, 0, -1)))[0].z


def test_a_nave_has_one_portal_under_a_rose_and_nothing_of_a_house():
    props = placed(CHURCH)
    (portal,) = props["portal"]
    assert min(np.hypot(*(rose - portal)[:2]) for rose in props["rose window"]) < 0.3
    assert abs(portal[0]) > 7, "at an end"
    assert len(props["tall window"]) >= 6 and len(props["buttress"]) >= 6
    of_houses = [*HARBOR.props.groups["Props on walls"], *HARBOR.props.groups["Props on roofs"]]
    assert not set(props) & set(of_houses)


@pytest.mark.parametrize("way", [-1, 1])
def test_the_portal_faces_the_square(way):
    lane = {each for vertex in NAVE for each in neighbors(GRID, vertex)}
    square = [v for v in inner(GRID) if GRID.vertices[v, 0] * way > 8]
    (portal,) = placed(stack([*lane, *square], "street", 0, 0) | stack(NAVE, "hall", 1, 3))[
        "portal"
    ]
    assert portal[0] * way > 7


@pytest.mark.parametrize("vertices", [WALL[2:5], [MIDDLE, *RING], [MIDDLE]], ids=len)
@pytest.mark.parametrize("storeys", [1, 3])
def test_a_hall_of_any_shape_has_a_portal_and_a_cross(vertices, storeys):
    seen = counts(QUAY | stack(vertices, "hall", 1, storeys))
    assert seen["portal"] == 1 and seen["cross"] + seen["spire"] > 0


def test_a_halls_roof_is_slate_and_steeper_than_a_houses():
    hall, house = (
        shell_of(builder_of_kinds(GRID, QUAY | stack(NAVE, kind, 1, 1)))
        for kind in ("hall", "house")
    )
    assert palette.SLATE in hall.paints() and palette.SLATE not in house.paints()
    eaves = 1.42 * LAYER
    assert hall.points[:, 2].max() - eaves > 1.5 * (house.points[:, 2].max() - eaves)


def test_a_lone_hall_column_is_a_belfry():
    seen = counts(CHURCH | stack(NAVE[:1], "hall", 1, 6))
    assert seen["spire"] == 1 and seen["sound opening"] == len(neighbors(GRID, NAVE[0]))


@pytest.mark.parametrize("seed", range(3))
def test_a_tower_is_round_and_hides_its_own_walls(seed):
    grid = round_grid(irregularity=1.0, seed=seed)
    for vertex in inner(grid)[::9]:
        tree = tree_of(whole_of(builder_of_kinds(grid, stack([vertex], "rampart", 0, 3))))
        axis = Vector((*grid.vertices[vertex], 1.52 * LAYER))
        ways = [Vector((np.cos(a), np.sin(a), 0)) for a in np.linspace(0, 6.28, 90)]
        radii = [9 - tree.ray_cast(axis + way * 9, -way)[3] for way in ways]
        assert max(radii) < 1.02 * min(radii) and max(radii) < 0.7 * EDGE


def test_a_gate_has_a_portcullis_and_arms_and_leaves_headroom():
    seen = counts(GATE)
    assert seen["portcullis"] == 1 and seen["arms"] and seen["battlement"] > 20
    tree = tree_of(whole_of(builder_of_kinds(GRID, GATE)))
    for offset in np.random.default_rng(0).uniform(-0.7, 0.7, (300, 2)):
        start = Vector((*GRID.vertices[WALL[3]] + offset, LAYER / 2 + 0.01))
        assert tree.ray_cast(start, Vector((0, 0, 1)), 2.1)[0] is None


@pytest.mark.parametrize("kind", ["hall", "rampart"])
def test_the_color_of_stone_shows_on_it(kind):
    kinds = QUAY | stack(NAVE, kind, 1, 2) | stack(NAVE[:1], kind, 1, 4)
    for color in (2, 5):
        builder = builder_of_kinds(GRID, kinds, color, skipped_rules=frozenset(["STAIRS"]))
        props = builder.plan().props
        mine = np.isin(props.prop, [HARBOR.props[name] for name in NEW_PROPS])
        model = builder.kit.props.place(
            props.model[mine], props.placements[mine], props.paints[mine]
        )
        assert palette.hue_of(palette.CLOTH, color) in model.paints()


def test_rock_is_uneven_and_has_foam_but_no_railing():
    kinds = stack(within(12, 12), "rock", 0, 2)
    builder = builder_of_kinds(GRID, kinds, grass_density=0)
    shell, whole = shell_of(builder), whole_of(builder)
    assert np.ptp([top_of(shell, GRID.vertices[v]) for v in within(12, 12)]) > 1
    assert palette.FOAM in whole.paints()
    assert not {palette.IRON, palette.TRIM, palette.STONE} & set(whole.paints()[whole.sizes > 3])
    assert set(counts(kinds)) <= set(HARBOR.props.groups["Rock"])


def test_a_garden_has_a_border_with_gaps():
    seen = counts(QUAY | stack(within(9, 9), "garden", 0, 0))
    assert 0 < seen["clipped hedge"] <= seen["kerb"]


def test_a_long_bridge_stands_on_stone_piers():
    seen = counts(stack((WALL[0], WALL[-1]), "street", 0, 2) | stack(WALL, "street", 2, 2))
    assert seen["pier head"] == seen["pier"] > 0 and not seen["trestle"]


def test_a_causeway_across_a_canal_has_an_arch_on_each_side():
    canal = {cell: kind for cell, kind in QUAY.items() if cell[0] not in WALL}
    assert not counts(canal)["culvert"]
    assert counts(canal | {(WALL[3], 0): "street"})["culvert"] == 2


def test_a_tall_retaining_wall_is_not_blank():
    seen = counts(QUAY | stack(within(12, 12), "street", 1, 4))
    assert seen["blind arch"] > 20 and seen["wall pier"] > 10 and seen["lamp"]


def test_windmills_squares_and_courtyards_appear_on_any_level():
    ground = stack(inner(GRID), "street", 0, 3)
    assert counts(ground | stack([MIDDLE], "house", 4, 6), color=WHITE)["windmill sails"] == 1
    assert counts(ground)["fountain"]
    courtyard = ground | stack(RING, "house", 4, 4)
    assert palette.LAWN in shell_of(builder_of_kinds(GRID, courtyard)).paints()


def samples(seed):
    grid = round_grid(irregularity=1.0, seed=seed)
    return grid, clustered_kinds(grid, seed, 20) if seed % 2 else scattered_kinds(grid, seed, 0.45)


@pytest.mark.parametrize("seed", [*range(6), 42, 48])  # The last two have thin triangles of floor.
def test_the_shell_is_closed_and_does_not_cut_itself(seed):
    model = shell_of(builder_of_kinds(*samples(seed), seed=seed))
    assert is_closed_and_manifold(model)
    faces = [face.tolist() for face in np.split(model.corners, np.cumsum(model.sizes)[:-1])]
    tree = tree_of(model)
    assert not [(a, b) for a, b in tree.overlap(tree) if not set(faces[a]) & set(faces[b])]


@pytest.mark.parametrize("rule", [*HARBOR.switches, None])
def test_any_rule_can_be_off_and_ids_stay_distinct(rule):
    for seed in (0, 1):
        skipped = frozenset([rule] if rule else [])
        props = builder_of_kinds(*samples(seed), skipped_rules=skipped).plan().props
        assert np.isfinite(props.placements).all() and (props.placements[:, 5:] > 0).all()
        assert len(np.unique(props.ids)) == len(props.ids)


@pytest.mark.parametrize("seed", range(4))
def test_no_rule_looks_beyond_its_reach(seed):
    """Each plot, planned with only what is in reach, is as it is in a plan of the whole town."""
    grid = round_grid(44.0, seed=seed)
    kinds = clustered_kinds(grid, seed, 70) if seed else scattered_kinds(grid, seed)
    planner = builder_of_kinds(grid, kinds).planner
    plots = planner.plots_in_use()

    def rows(plans):
        return [
            {
                np.hstack([np.ravel(each) for each in row]).tobytes()
                for t in tables
                for row in zip(*t, strict=True)
            }
            for tables in zip(*plans, strict=True)
        ]

    assert rows(planner.plans(plots)) == rows(next(planner.plans(each)) for each in plots[:, None])


def test_edits_of_any_kind_give_the_town_of_one_fill(scene):
    grid, random = round_grid(34.0), np.random.default_rng(0)
    town, twin = sw.Town.create(grid), sw.Town.create(grid)
    kinds = clustered_kinds(grid, 2)
    town.settings.grass_density = twin.settings.grass_density = 0
    town.fill(dict.fromkeys(kinds, 0), kind=kinds)
    for vertex in random.choice(inner(grid), 30).tolist():
        top = max((layer for v, layer in town.cells if v == vertex), default=-1)
        if top >= 0 and random.random() < 0.4:
            town.remove((vertex, top))
        else:
            town.add(
                (vertex, max(top + int(random.integers(2)), 0)), kind=KINDS[random.integers(6)]
            )
    twin.fill(town.cells, kind=dict(town.kinds))
    assert np.array_equal(shown(town), shown(twin))


def narrowest_along_the_row(builder, floor):
    """The least width between what shows or collides, from a step's height to a person's."""
    tree = tree_of(Mesh.join([whole_of(builder), *(m for _, m in collider_batches(builder))]))
    widths = []
    for start, end in zip(GRID.vertices[WALL[1:-2]], GRID.vertices[WALL[2:-1]], strict=True):
        across = Vector((*(end - start), 0)).cross(Vector((0, 0, 1))).normalized()
        for share, height in np.ndindex(8, 4):
            at = Vector((*(start + (end - start) * share / 8), floor + 0.3 + 0.6 * height))
            widths.append(sum(tree.ray_cast(at, way * across)[3] or 9 for way in (-1, 1)))
    return min(widths)


@pytest.mark.parametrize("kind", ["hall", "rampart", "rock", "street"])
def test_a_lane_one_cell_wide_stays_clear(kind):
    sides = {each for vertex in WALL[1:-1] for each in neighbors(GRID, vertex)} - set(WALL)
    kinds = QUAY | stack(sides, kind, 1, 3) | stack(sorted(sides)[::4], kind, 1, 5)
    for seed in range(3):
        builder = builder_of_kinds(GRID, kinds, seed=seed, skipped_rules=frozenset(["STAIRS"]))
        assert narrowest_along_the_row(builder, LAYER / 2) >= 0.35 * EDGE


def test_a_wall_walk_stays_clear_beside_its_towers():
    towers = [max(neighbors(GRID, v), key=lambda v: GRID.vertices[v, 1]) for v in WALL[1:6:3]]
    kinds = QUAY | stack(WALL, "rampart", 1, 2) | stack(towers, "rampart", 1, 4)
    builder = builder_of_kinds(GRID, kinds, skipped_rules=frozenset(["STAIRS"]))
    assert counts(kinds)["tower foot"] == 2
    assert narrowest_along_the_row(builder, 2.42 * LAYER) >= 0.35 * EDGE


def test_a_kit_replaces_the_new_pieces(scene):
    town = sw.Town.create(GRID)
    kinds = CHURCH | stack(NAVE[:1], "hall", 1, 6)
    town.fill(dict.fromkeys(kinds, 0), kind=kinds)
    before = shown(town)[:, 2].max()
    kit = sw.Kit.create(town)
    kit.props["spire"][0].scale.z = 0.5
    for name in NEW_PROPS - {"spire"}:
        kit.props[name][0].scale.x = 0.99
    kit.apply()
    assert set(kit.changed) == NEW_PROPS
    assert shown(town)[:, 2].max() < before - 4
