"""Independent views of a terrain: through Blender's evaluated scene, and through shapely."""

import bpy
import numpy as np
import shapely
from mathutils.bvhtree import BVHTree

TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
RING = np.column_stack([np.cos(TURNS), np.sin(TURNS)]) * 150
EIGHT = np.column_stack([np.cos(TURNS + 0.2) * 200, np.sin(2 * TURNS + 0.4) * 110])


def part(terrain, name):
    objects = terrain.object.instance_collection.objects
    return next((obj for obj in objects if obj["stonewright_key"] == name), None)


def vertices(obj):
    flat = np.empty(3 * len(obj.data.vertices), np.float32)
    obj.data.vertices.foreach_get("co", flat)
    return flat.reshape(-1, 3) + np.array(obj.location)


def heights_by_ray(terrain, xy, name="ground"):
    """Where rays from above meet the triangles that Blender draws; NaN on a miss."""
    bpy.context.view_layer.update()
    obj, matrix = part(terrain, name), np.array(terrain.object.matrix_world)
    points = vertices(obj) @ matrix[:3, :3].T + matrix[:3, 3]
    tree = BVHTree.FromPolygons(points.tolist(), [t.vertices[:] for t in obj.data.loop_triangles])
    top = points[:, 2].max() + 1
    hits = (tree.ray_cast((x, y, top), (0, 0, -1))[0] for x, y in np.asarray(xy)[:, :2])
    return np.array([hit.z if hit else np.nan for hit in hits])


def tree_instances():
    """The mesh's name and the matrix of each tree that a render would show."""
    graph = bpy.context.evaluated_depsgraph_get()
    return [
        (each.object.data.name, np.array(each.matrix_world))
        for each in graph.object_instances
        if each.is_instance and "stonewright_tree" in each.object.original
    ]


def distances_to_road(terrain, xy):
    return shapely.distance(shapely.LinearRing(terrain.road[:, :2]), shapely.points(xy[:, :2]))


def assert_good_road(terrain, *, gap=0.35):
    road = terrain.road
    steps = np.roll(road, -1, axis=0) - road
    lengths = np.linalg.norm(steps, axis=1)
    assert np.abs(lengths / lengths.mean() - 1).max() < 0.03
    assert (
        np.abs(steps[:, 2] / np.hypot(*steps[:, :2].T)).max() < terrain.settings.grade / 100 * 1.1
    )
    above = road[:, 2] - terrain.height_at(road[:, :2])
    assert above.min() > 0 and above.max() < gap


def census():
    return {
        kind: len(getattr(bpy.data, kind))
        for kind in ("objects", "meshes", "images", "materials", "collections", "node_groups")
    }


def write_svg(folder, body, page='viewBox="0 0 100 100"'):
    path = folder / "road.svg"
    group = f'<g fill="none" stroke="black">{body}</g>'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{group}</svg>')
    return path
