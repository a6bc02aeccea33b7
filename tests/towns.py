"""Towns to test on, and ways to read back what they show."""

import math
from functools import cache
from itertools import pairwise

import bpy
import numpy as np
import stonewright as sw
from mathutils.bvhtree import BVHTree
from mathutils.kdtree import KDTree
from stonewright.geometry.styles.harbor import HARBOR
from stonewright.geometry.town.builder import TownBuilder
from stonewright.geometry.town.cells import table_of
from stonewright.geometry.town.compiled_kit import built_in_kit
from stonewright.geometry.town.generator import generate_cells
from stonewright.geometry.town.grid_cache import GridCache
from stonewright.geometry.town.options import TownOptions
from stonewright.scene.common.chunks import Chunks


@cache
def round_grid(radius=24.0, irregularity=0.5, seed=0):
    angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    outline = radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return sw.make_grid(outline, irregularity=irregularity, seed=seed)


def inner(grid):
    return np.flatnonzero(~grid.outer).tolist()


def neighbors(grid, vertex):
    """A vertex's neighbors, counter-clockwise."""
    ring = np.setdiff1d(grid.triangles[(grid.triangles == vertex).any(axis=1)], [vertex])
    x, y = (grid.vertices[ring] - grid.vertices[vertex]).T
    return ring[np.argsort(np.arctan2(y, x))].tolist()


def scattered_cells(grid, seed, share=0.5, layers=5):
    """Each cell filled or not by chance: every corner case turns up, floating ones too."""
    random = np.random.default_rng(seed)
    cells = [(v, k) for v in inner(grid) for k in range(layers) if random.random() < share]
    return {cell: int(random.integers(10)) for cell in cells}


def column_cells(grid, seed, built=0.6, tallest=4):
    """Quay everywhere, and houses of random height on some of it."""
    random = np.random.default_rng(seed)
    cells = {}
    for vertex in inner(grid):
        height = random.integers(1, tallest + 1) if random.random() < built else 0
        cells |= dict.fromkeys(((vertex, k) for k in range(height + 1)), int(random.integers(10)))
    return cells


def builder_of(grid, cells, style=HARBOR, **options):
    kit = built_in_kit(style)
    return TownBuilder(GridCache(grid), table_of(cells), kit, TownOptions(**options))


def generated_cells(grid, seed, style=HARBOR):
    return generate_cells(GridCache(grid), style.generator, seed, density=0.6, height=4)


def is_closed_and_manifold(mesh):
    """Whether every directed edge occurs once, and so does its reverse."""
    tails, heads = mesh.corners, mesh.corners[mesh.next_corners()]
    forward, backward = np.sort(tails * 2**32 + heads), np.sort(heads * 2**32 + tails)
    return len(forward) > 0 and (np.diff(forward) > 0).all() and (forward == backward).all()


def tree_of(model):
    corners, ends = model.corners.tolist(), np.cumsum(model.sizes).tolist()
    faces = [corners[start:end] for start, end in pairwise([0, *ends])]
    return BVHTree.FromPolygons(model.points.tolist(), faces)


def faces_of(mesh):
    """One row for each face, whatever their order: its center, its area and its first UV."""
    count = len(mesh.polygons)
    centers, areas = np.empty(count * 3, np.float32), np.empty(count, np.float32)
    starts, uvs = np.empty(count, np.int32), np.empty(len(mesh.loops) * 2, np.float32)
    mesh.polygons.foreach_get("center", centers)
    mesh.polygons.foreach_get("area", areas)
    mesh.polygons.foreach_get("loop_start", starts)
    if count:
        mesh.uv_layers[0].uv.foreach_get("vector", uvs)
    return np.column_stack([centers.reshape(-1, 3), areas, uvs.reshape(-1, 2)[starts]])


def shown(town):
    """The faces that Blender would render for a town, as a sorted array in its local space."""
    rows = [np.zeros((0, 6), np.float32)]
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance and instance.parent.original == town.object:
            rows.append(faces_of(instance.object.data))
    rows = np.concatenate(rows)
    return rows[np.lexsort(rows.T)]


def are_same_faces(ours, theirs):
    """Whether two arrays from `faces_of` hold the same faces, to a millimeter."""
    tree = KDTree(len(theirs))
    for row, center in enumerate(theirs[:, :3].tolist()):
        tree.insert(center, row)
    tree.balance()
    unmatched = dict(enumerate(theirs[:, 3:].tolist()))
    for face in ours.tolist():
        near = (row for _, row, _ in tree.find_range(face[:3], 1e-3) if row in unmatched)
        unmatched.pop(next((r for r in near if math.dist(unmatched[r], face[3:]) < 1e-3), -1), 0)
    return len(ours) == len(theirs) and not unmatched


def fingerprints(town):
    chunks = Chunks(town.object)
    return {key: chunks.fingerprint(key) for key in chunks}


def chunk_objects(building):
    """The objects that a building shows, without the hidden one that has its models."""
    return [obj for obj in building.object.instance_collection.objects if not obj.hide_render]


def shown_meshes(building):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return [obj.evaluated_get(depsgraph).data for obj in chunk_objects(building)]


def plants_of(town):
    """The positions of the grass and of the flowers, as the points that name their models."""
    kit, found = town._display().kit.compiled, {}
    models = kit.prop_choices.pick(np.array([HARBOR.props[n] for n in HARBOR.plants]), np.zeros(2))
    numbers = np.cumsum(kit.shared.point_counts > 0)[models].tolist()
    for mesh in (obj.data for obj in chunk_objects(town) if obj.modifiers):
        for model, vertex in zip(mesh.attributes["model"].data, mesh.vertices, strict=True):
            found.setdefault(model.value, []).append(vertex.co.copy())
    return [found[number] for number in numbers if number in found]


def rebuilt(town):
    """What a new town shows when given the same cells in one fill."""
    twin = sw.Town.create(town.grid, seed=town.settings.seed)
    twin.fill(town.cells)
    faces = shown(twin)
    bpy.data.objects.remove(twin.object)
    return faces


def is_whole(town):
    return np.array_equal(shown(town), rebuilt(town))
