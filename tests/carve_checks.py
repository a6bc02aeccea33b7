"""Shapes to carve, and measures of the result that share no code with the kernel."""

import bmesh
import bpy
import manifold3d
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

IMPORTERS = {
    ".obj": bpy.ops.wm.obj_import,
    ".stl": bpy.ops.wm.stl_import,
    ".ply": bpy.ops.wm.ply_import,
    ".glb": bpy.ops.import_scene.gltf,
}


def add(kind, **options):
    """One of Blender's primitives."""
    name = "primitive_" + kind + "_add"
    getattr(bpy.ops.mesh, name)(**options)
    return bpy.context.object


def box(low, high):
    obj = add("cube", size=1)
    size = np.subtract(high, low)
    obj.data.transform(Matrix.Translation(np.add(low, high) / 2) @ Matrix.Diagonal((*size, 1)))
    return obj


def ball(location=(0, 0, 0), radius=1.0, subdivisions=3):
    return add("ico_sphere", subdivisions=subdivisions, radius=radius, location=location)


def from_faces(points, faces):
    mesh = bpy.data.meshes.new("Shape")
    mesh.from_pydata(np.asarray(points).tolist(), [], [list(map(int, face)) for face in faces])
    obj = bpy.data.objects.new("Shape", mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def prism(outline, height=1.0):
    """An outline with n-gons at its top and bottom."""
    n = len(outline)
    points = [(x, y, z) for z in (0, height) for x, y in outline]
    walls = [(i, (i + 1) % n, (i + 1) % n + n, i + n) for i in range(n)]
    return from_faces(points, [range(n - 1, -1, -1), range(n, 2 * n), *walls])


def join(*objects):
    with bpy.context.temp_override(active_object=objects[0], selected_editable_objects=objects):
        bpy.ops.object.join()
    return objects[0]


def edit(obj, change):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    change(mesh)
    mesh.to_mesh(obj.data)
    mesh.free()
    return obj


def values(items, field, width, dtype=np.float32):
    result = np.empty((len(items), width), dtype)
    items.foreach_get(field, result.ravel())
    return result


def triangles(obj):
    """Points in world space, and the triangles that Blender draws."""
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_world)
    points = values(obj.data.vertices, "co", 3).astype(float) @ matrix[:3, :3].T + matrix[:3, 3]
    return points, values(obj.data.loop_triangles, "vertices", 3, np.uint32).astype(int)


def volume(*objects):
    """Signed, so it is negative for a mesh that is inside out or mirrored."""
    total = 0.0
    for points, faces in map(triangles, objects):
        total += np.linalg.det(points[faces] - points[:1]).sum() / 6 if len(faces) else 0
    return total


def area(obj):
    points, faces = triangles(obj)
    a, b, c = points[faces].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def oracle(obj):
    points, faces = triangles(obj)
    solid = manifold3d.Manifold(manifold3d.Mesh64(points, faces.astype(np.uint64)))
    assert solid.status() == manifold3d.Error.NoError
    return solid


def is_closed(obj):
    """Valid, with two faces that agree at every edge, and nothing loose."""
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    closed = all(e.is_contiguous for e in mesh.edges) and all(v.link_faces for v in mesh.verts)
    mesh.free()
    return closed and is_valid(obj)


def is_valid(obj):
    copy = obj.data.copy()
    repaired = copy.validate(clean_customdata=False)
    bpy.data.meshes.remove(copy)
    return not repaired


def open_edges(obj, weld=True):
    """The (n, 2, 3) ends of edges with one face, once vertices at one place count as one."""
    points, faces = triangles(obj)
    if weld:
        mesh = bmesh.new()
        verts = [mesh.verts.new(point) for point in points]
        mesh.verts.index_update()
        reach = 2e-6 * np.ptp(points, axis=0).max()
        welds = np.arange(len(points))
        for a, b in bmesh.ops.find_doubles(mesh, verts=verts, dist=reach)["targetmap"].items():
            welds[a.index] = b.index
        mesh.free()
        faces = welds[faces]
        faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    sides = np.sort(np.stack([faces, np.roll(faces, 1, axis=1)], axis=2).reshape(-1, 2), axis=1)
    keys, counts = np.unique(sides[:, 0] * len(points) + sides[:, 1], return_counts=True)
    return points[np.column_stack(np.divmod(keys[counts == 1], len(points)))]


def open_length(*objects, weld=True):
    ends = np.vstack([open_edges(obj, weld) for obj in objects])
    return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).sum()


def filled(obj):
    """The corners of an object's triangles in world space, once Blender has filled its holes."""
    bpy.context.view_layer.update()
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    border = list({vertex for edge in mesh.edges if edge.is_boundary for vertex in edge.verts})
    bmesh.ops.remove_doubles(mesh, verts=border, dist=2e-6 * max(obj.dimensions))
    bmesh.ops.holes_fill(mesh, edges=list(mesh.edges))
    mesh.transform(obj.matrix_world)
    corners = np.array([[loop.vert.co for loop in each] for each in mesh.calc_loop_triangles()])
    mesh.free()
    return corners


def surface(obj):
    points, faces = triangles(obj)
    return BVHTree.FromPolygons(points.tolist(), faces.tolist())


def faces_by_place(obj):
    """Each face as the tuple of its corners' positions."""
    mesh = obj.data
    return {tuple(tuple(mesh.vertices[v].co) for v in face.vertices) for face in mesh.polygons}


def landing_places(obj, count, radius, seed=0):
    """Points spread over the surface, apart from each other and clear of holes."""
    points, faces = triangles(obj)
    a, b, c = points[faces].transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    ends = open_edges(obj)
    steps = np.linspace(0, 1, 16)[:, None, None]
    avoided = (ends[:, 0] * steps + ends[:, 1] * (1 - steps)).reshape(-1, 3)
    random, places = np.random.default_rng(seed), []
    for face in random.choice(len(faces), 50 * count, p=areas / areas.sum()):
        place = random.dirichlet((1, 1, 1)) @ points[faces[face]]
        if len(places) < count and (np.linalg.norm(avoided - place, axis=1) > 2 * radius).all():
            places.append(place)
            avoided = np.vstack([avoided, place])
    return places


def import_model(path):
    """A file's meshes as Blender imports them, joined if there are several."""
    before = set(bpy.data.objects)
    IMPORTERS[path.suffix.lower()](filepath=str(path))
    meshes = [obj for obj in bpy.data.objects if obj not in before and obj.type == "MESH"]
    return join(*meshes) if len(meshes) > 1 else meshes[0]


def models_in(folder):
    """The files that `import_model` reads, by name."""
    found = [path for path in folder.iterdir() if path.suffix.lower() in IMPORTERS]
    return sorted(found, key=lambda path: path.name.lower())
