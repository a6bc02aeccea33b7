"""On random towns, props stand on something, stay out of walls and each other, and do not flicker.

The oracle is Blender's BVH tree on the finished geometry, which knows nothing of the rules.
"""

from collections import Counter
from functools import cached_property

import numpy as np
import pytest
from kind_samples import builder_of_kinds, clustered_kinds, scattered_kinds
from mathutils import Vector
from stonewright.geometry.core import palette
from stonewright.geometry.core.arrays import owners
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.styles.harbor.props.walls import RECESS
from stonewright.geometry.town.whole import shell_of, whole_of
from towns import builder_of, column_cells, generated_cells, round_grid, scattered_cells, tree_of

PROPS, LAYER_HEIGHT = HARBOR.props.names, HARBOR.measures.layer_height
DOORS = {name for name in PROPS if "door" in name}
ON_WALLS = {name for name in PROPS if "window" in name} | DOORS
ON_WALLS |= {"balcony", "clock", "windmill sails", "ivy"}
ON_QUAY_WALLS = {"ladder", "water steps", "rowing boat", "sailing boat"}
ON_ROOFS = {"chimney", "twin chimney", "dormer", "gull", "finial", "weathervane", "pennant"}
# Masonry that is built into the walls beside it, and into the next piece.
MASONRY = set(HARBOR.props.groups["Stairs and parapets"]) - {"water steps"}
MASONRY |= {"spire", "pinnacle", "cross", "buttress", "portal", "rose window", "portcullis"}
MASONRY |= {name for name in PROPS if name.startswith(("tower", "pier")) or "crag" in name}
MASONRY |= {"flagpole", "wall pier", "culvert", "kerb", "clipped hedge"}
ON_STONE = {"tall window", "lancet", "sound opening", "arrow slit", "banner", "arms", "postern"}
ON_STONE |= {"blind arch", "wall fountain", "niche", "hanging ivy"}
ON_WALLS = ON_WALLS - MASONRY | ON_STONE
ROCKS = set(HARBOR.props.groups["Rock"])  # which lie in and on each other
ON_ROOFS |= {"boulder", "outcrop", "pine", "shrub"}
LINES = {"laundry", "bunting"}
UP = Vector((0, 0, 1))
ASLANT = Vector((0.43, 0.27, 1))
TOUCH = 0.02  # grid edges


class Sample:
    """A town in grid edges, with each prop apart."""

    def __init__(self, layout, seed):
        grid = round_grid(30.0, irregularity=(0.5, 1.0)[seed % 2], seed=seed)
        cells = {
            "generated": lambda: generated_cells(grid, seed),
            "columns": lambda: column_cells(grid, seed, built=0.55, tallest=3),
            "scattered": lambda: scattered_cells(grid, seed, 0.3),
            "clustered kinds": lambda: clustered_kinds(grid, seed),
            "scattered kinds": lambda: scattered_kinds(grid, seed, 0.45),
        }[layout]()
        self.has_kinds = "kinds" in layout
        build = builder_of_kinds if self.has_kinds else builder_of
        self.builder = build(grid, cells, seed=seed, grass_density=0)
        shell = shell_of(self.builder)
        self.shell = shell.at(shell.points / grid.edge_length)
        self.tree = tree_of(self.shell)
        self.plan = self.builder.plan().props
        self.names = [PROPS[prop] for prop in self.plan.prop]

    @cached_property
    def copies(self):
        return self.builder.kit.props.copy(self.plan.model, self.plan.paints)

    @cached_property
    def placed(self):
        plan = self.plan
        return self.builder.kit.props.place(plan.model, plan.placements, plan.paints)

    @cached_property
    def placed_tree(self):
        return tree_of(self.placed)

    @cached_property
    def whole(self):
        model = whole_of(self.builder)
        return model.at(model.points / self.builder.cache.grid.edge_length)

    @cached_property
    def whole_tree(self):
        return tree_of(self.whole)

    def each(self, names=PROPS):
        for index, (name, row) in enumerate(zip(self.names, self.plan.placements, strict=True)):
            if name in names:
                yield index, name, Vector(row[:3]), Vector((*row[3:5], 0)), row[5:]

    def gap(self, start, direction):
        """How far the shell is along a direction, looking from a little way back."""
        distance = self.tree.ray_cast(start - direction * 0.1, direction)[3]
        return np.inf if distance is None else distance - 0.1

    def depth_inside(self, point):
        nearest, outward, _, distance = self.tree.find_nearest(point)
        leaving = self.tree.ray_cast(point, ASLANT)[1]
        is_behind = outward.dot(nearest - Vector(point)) > 0
        return distance if is_behind and leaving and leaving.dot(ASLANT) > 0 else 0


@pytest.fixture(
    scope="module",
    params=[
        ("generated", 0),
        ("columns", 1),
        ("scattered", 3),
        ("clustered kinds", 2),
        ("clustered kinds", 5),
        ("scattered kinds", 4),
    ],
    ids=str,
)
def sample(request):
    return Sample(*request.param)


def test_no_prop_floats(sample):
    gaps = []
    for _, name, origin, facing, scale in sample.each(set(PROPS) - MASONRY):
        if name in ON_WALLS | ON_QUAY_WALLS | LINES:
            back = origin - facing * RECESS * (name == "window")
            gaps.append((name, max(sample.gap(back + UP * 0.05, -facing), 0)))
        if name in LINES:
            gaps.append((name, sample.gap(origin + facing * float(scale[1]), facing)))
        elif name == "trestle":
            stands = origin.z < 0 or sample.tree.find_nearest(origin)[3] < 0.1
            carried = any(
                (other - origin).xy.length < 1e-4 and other.z < origin.z
                for _, _, other, _, _ in sample.each({name})
            )
            gaps.append((name, 0 if stands or carried or sample.depth_inside(origin) else np.inf))
        elif name in DOORS or name not in ON_WALLS | ON_QUAY_WALLS:
            gaps.append((name, sample.gap(origin + facing * (name not in ON_ROOFS) * 0.05, -UP)))
    assert len(gaps) > 100
    assert not [(name, gap) for name, gap in gaps if abs(gap) > TOUCH]


def test_no_prop_sinks_into_a_wall(sample):
    own, sunk = sample.copies.mesh.points, Counter()
    for index, name, *_ in sample.each(set(PROPS) - MASONRY - {"trestle"}):
        shows = sample.copies.copy_of_point == index
        if name in ON_WALLS | ON_QUAY_WALLS | {"porch"}:
            shows &= own[:, 1] > 0.005
        if name in ON_ROOFS:
            shows &= (own[:, 2] > 0.05) & (own[:, 1] > -0.1)
        if (
            max(sample.depth_inside(point) for point in sample.placed.points[shows].tolist())
            > TOUCH
        ):
            sunk[name] += 1
    assert not sunk


def test_props_keep_clear_of_each_other(sample):
    prop_of_face = sample.copies.copy_of_point[
        sample.placed.corners[np.cumsum(sample.placed.sizes) - 1]
    ]
    tree = sample.placed_tree
    pairs = np.unique(prop_of_face[np.array(tree.overlap(tree))], axis=0)
    clashes = Counter((sample.names[a], sample.names[b]) for a, b in pairs if a < b)
    allowed = MASONRY | {"blind arch"}, ROCKS, {"trestle"}, {"stairs", "porch"}
    assert not {pair for pair in clashes if not any(set(pair) <= each for each in allowed)}


def test_nothing_blocks_a_door(sample):
    props = sample.placed_tree
    doors = list(sample.each(DOORS))
    for _, _, origin, facing, _ in doors:
        assert sample.gap(origin + facing * 0.35, -UP) == pytest.approx(0, abs=1e-3)
        for across, up in ((-0.08, 0.06), (0.08, 0.06), (0, 0.2), (-0.08, 0.4), (0.08, 0.4)):
            start = origin + facing * 0.05 + facing.cross(UP) * across + UP * up
            assert props.ray_cast(start, facing, 0.2)[0] is None
            assert sample.tree.ray_cast(start, facing, 0.2)[0] is None
    assert doors or sample.has_kinds


def test_no_prop_straddles_a_color_seam(sample):
    paints = sample.shell.paints()
    for index, name, origin, facing, _ in sample.each(ON_WALLS - ON_STONE - {"windmill sails"}):
        own = sample.copies.mesh.points[sample.copies.copy_of_point == index]
        behind = set()
        for x, z in np.array(
            [
                (own[:, 0].min(), 0),
                (own[:, 0].max(), 0),
                (0, own[:, 2].min() + 0.02),
                (0, own[:, 2].max()),
            ]
        ).tolist():
            start = origin + facing.cross(UP) * x + UP * (z or 0.03) + facing * 0.08
            face = sample.tree.ray_cast(start, -facing, 0.16)[2]
            behind.add(face is not None and paints[face])
        assert len(behind) == 1, (name, behind)
        # Ivy and clocks are on stone walls too.
        on_stone = sample.has_kinds and name in ("ivy", "clock")
        assert on_stone or palette.material_of(behind.pop()) == palette.Material.WALL


def test_no_faces_flicker(sample):
    """No two visible faces lie in one plane, on top of each other and facing the same way."""
    model, tree, flickering = sample.whole, sample.whole_tree, []
    corners = model.points[model.corners]
    centers = np.stack([np.bincount(owners(model.sizes), corners[:, i]) for i in range(3)], axis=1)
    for face, center in enumerate((centers / model.sizes[:, None]).tolist()):
        normals = {index: normal for _, normal, index, _ in tree.find_nearest_range(center, 5e-5)}
        if (normal := normals.pop(face, None)) is None or center[2] < 0:
            continue
        if twins := [index for index, other in normals.items() if other.dot(normal) > 0.99999]:
            outside = Vector(center) + normal * 2e-4
            cover = tree.ray_cast(outside, normal)[1]
            if not (cover and cover.dot(normal) > 0) and not sample.depth_inside(outside):
                flickering.append((*model.paints(np.array([face, twins[0]])), normal, center))
    assert not flickering


def test_windows_are_set_into_real_holes(sample):
    tree, paints = sample.whole_tree, sample.whole.paints()
    windows = list(
        sample.each({name for name, prop in HARBOR.props.by_name.items() if prop.hole.below})
    )
    for _, _, origin, facing, _ in windows:
        assert origin.z / LAYER_HEIGHT == pytest.approx(round(origin.z / LAYER_HEIGHT), abs=1e-4)
        start = origin + facing.cross(UP) * 0.028 + UP * 0.025 + facing * 0.02
        _, _, face, distance = tree.ray_cast(start, -facing)
        assert paints[face] == palette.GLASS and distance > 0.04
    assert len(windows) > 30


def test_every_face_in_sight_is_seen_from_its_front(sample):
    """Game engines do not draw the backs of faces."""
    model = whole_of(sample.builder)
    tree, paints, backs = tree_of(model), model.paints(), Counter()
    random = np.random.default_rng(0)
    for target, way in zip(
        random.uniform((-25, -25, 0), (25, 25, 12), (20_000, 3)),
        random.normal(size=(20_000, 3)),
        strict=True,
    ):
        way = Vector((way[0], way[1], -abs(way[2]))).normalized()
        point, normal, face, _ = tree.ray_cast(Vector(target) - way * 100, way)
        if point and point.z > 0 and normal.dot(way) > 0.1:
            backs[paints[face]] += 1
    assert backs.total() < 20, backs
