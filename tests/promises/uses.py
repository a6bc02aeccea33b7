"""Uses the things in a saved file as a user would, and gives what came of it as facts."""

import io
import json
import struct
from collections import defaultdict
from operator import attrgetter

import bpy
import numpy as np
import stonewright as sw
from PIL import Image
from promises.facts import bounds, is_in_kit, named, plain, positions, wrapped

_LOOK_BORROWS = (
    "world",
    "view_settings.view_transform",
    "view_settings.look",
    "view_settings.exposure",
    "view_settings.gamma",
    "eevee.use_raytracing",
    "render.compositor_device",
    "render.compositor_precision",
    "render.use_compositing",
)
_VIEWPORT_BORROWS = attrgetter(
    "overlay.show_floor",
    "overlay.show_axis_x",
    "shading.background_type",
    "shading.use_scene_world",
    "shading.use_compositor",
)


def bring_into(scene, path, *, link):
    """Appends or links the objects of a file's one scene. Gives that scene."""
    with bpy.data.libraries.load(str(path), link=link) as (source, target):
        target.scenes = source.scenes
    (theirs,) = target.scenes
    for obj in theirs.collection.objects:
        scene.collection.objects.link(obj)
    for collection in theirs.collection.children:
        scene.collection.children.link(collection)
    return theirs


def edit_facts():
    """Edits everything in the scene, in ways that need what is stored about it."""
    found, scene = {}, bpy.context.scene
    for obj in [obj for obj in scene.objects if obj.name.endswith("Ruin")]:
        found |= named(obj.name, _carve(obj))
    edits = {sw.Town: _edit_town, sw.House: _edit_house, sw.Terrain: _edit_terrain, sw.Boss: _reset}
    for wrapper, edit in edits.items():
        for thing in wrapped(wrapper):
            found |= named(thing.object.name, edit(thing))
    if scene.stonewright_look.world:
        found |= named("Scene", _remove_look(scene))
    return found


def export_facts(folder):
    """The materials in a glTF of the whole scene, for each way of coloring."""
    found = {}
    objects = [obj for obj in bpy.context.scene.objects if not is_in_kit(obj)]
    for colors in ("vertex", "palette"):
        options = {"colors": colors, "instances": True, "water": True, "animation": False}
        (path,) = sw.export(objects, folder / f"{colors}.glb", **options)
        found |= named(colors, _materials(path.read_bytes()))
    return found


def _carve(ruin):
    before = len(ruin.data.polygons)
    sw.slice_plane(ruin, ruin.location, (1, 0.1, 0), in_two=True)
    assert len(ruin.data.polygons) != before
    return {"materials when carved": list(ruin.data.materials)}


def _build_on(building):
    """Adds a cell on top, and applies the kit again, which must find the same changes."""
    *place, layer = max(building.cells, key=lambda cell: cell[::-1])
    before = len(building.to_mesh(details=False).data.polygons)
    building.add((*place, layer + 1))
    assert len(building.to_mesh(details=False).data.polygons) != before
    found = {"cells with one more": dict(building.cells)}
    if kit := building.kit:
        built = positions(building.to_mesh().data)
        kit.apply()
        assert np.allclose(positions(building.to_mesh().data), built, atol=1e-4)
        found["kit's changes when applied"] = kit.changed
    return found


def _edit_town(town):
    found = _build_on(town)
    inner = np.flatnonzero(~town.grid.outer).tolist()
    town.fill((vertex, 0) for vertex in inner)
    town.make_way()
    return found | {"road's vertices": [each for each in inner if (each, 0) not in town.cells]}


def _edit_house(house):
    house.reroll()
    pins = sorted((each.cell, each.name, each.rotation) for each in house.pieces if each.pinned)
    return {"pins after a reroll": pins} | _build_on(house)


def _edit_terrain(terrain):
    scene, found = bpy.context.scene, {}
    for house in wrapped(sw.House):
        terrain.settle(house)
    found["clearings after settling again"] = len(terrain.clearings)
    before = terrain.road[:, 2].max()
    terrain.height *= 2
    assert terrain.road[:, 2].max() > before
    terrain.change(route=2, size=terrain.size * 1.25)
    found["bounds of the second route"] = np.round(bounds(terrain.road[:, :2]), 2)
    terrain.ride(speed=40)
    found["cameras after a ride"] = {obj.name for obj in scene.objects if obj.type == "CAMERA"}
    return found


def _reset(boss):
    found = {}
    if not boss.settings.bake:
        found["objects in its bake"] = len(boss.bake().all_objects)
    boss.reset()
    assert boss.health == 1
    return found | {
        "faces after a reset": len(boss.object.data.polygons),
        "state after a reset": boss.state,
        "places after a reset": [obj.matrix_basis for obj in (boss.object, boss.rig) if obj],
        "debris after a reset": boss.debris,
    }


def _remove_look(scene):
    look, hours = sw.Look(scene), []
    for frame in (1, 10, 20):
        scene.frame_set(frame)
        bpy.context.view_layer.update()
        hours.append(look.hour)
    sw.apply_look(scene, hour=9)  # which must not take the look's settings for the user's
    sw.remove_look(scene)
    spaces = [area.spaces[0] for area in bpy.data.screens["Layout"].areas]
    lamps = [obj for obj in scene.objects if obj.type == "LIGHT"]
    found = {path: attrgetter(path)(scene) for path in _LOOK_BORROWS} | {
        "lamps": {obj.name: [obj.hide_viewport, obj.hide_render] for obj in lamps},
        "passes": [[each.use_pass_z, each.use_pass_normal] for each in scene.view_layers],
        "viewports": [_VIEWPORT_BORROWS(space) for space in spaces if space.type == "VIEW_3D"],
    }
    return {"hours": hours} | {f"{name} without the look": each for name, each in found.items()}


def _materials(glb):
    """Each material's values, and its images' sizes and mean colors."""
    size = struct.unpack_from("<I", glb, 12)[0]
    document, buffer = json.loads(glb[20 : 20 + size]), glb[28 + size :]

    def described(value):
        if not isinstance(value, dict):
            return value
        if "index" not in value:
            return {name: described(each) for name, each in value.items()}
        image = document["images"][document["textures"][value["index"]]["source"]]
        view = document["bufferViews"][image["bufferView"]]
        data = buffer[view.get("byteOffset", 0) :][: view["byteLength"]]
        pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGB")) / 255
        return [pixels.shape[:2], pixels.mean(axis=(0, 1))]

    # Blender numbers equal names in the order of making, which does not count.
    found = defaultdict(list)
    for material in document.get("materials", ()):
        found[material.pop("name").split(".")[0]].append(plain(described(material)))
    return {name: sorted(each, key=str) for name, each in found.items()} | {"all": sorted(found)}
