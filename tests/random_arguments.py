"""Arguments for any operator, such as a user could give it."""

import bpy
import numpy as np
from PIL import Image

LOOP = [(-16, -14), (15, -16), (18, 12), (0, 19), (-17, 13)]
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<circle cx="50" cy="50" r="9"/></svg>"""
# These keep a step quick.
SMALL = {"size": 30, "floors": 3, "height": 3, "frames": 6, "seconds": 0.1, "edge_length": 4}


def call(operator, arguments):
    """Whether an operator finishes. It may be grayed or refuse, but not fail."""
    try:
        return operator.poll() and "FINISHED" in operator(**arguments)
    except RuntimeError as refusal:
        assert "Traceback" not in str(refusal), refusal
        return False


def arguments_for(operator, random, folder):
    name = operator.idname_py()
    fields = [each for each in operator.get_rna_type().properties if each.identifier != "rna_type"]
    values = {each.identifier: _value(name, each, random, folder) for each in fields}
    return {key: value for key, value in values.items() if value is not None}


def _value(operator, field, random, folder):
    name = field.identifier
    if name == "filepath":
        return str(_file_for(operator, random, folder))
    if name in ("whole_lap", "in_background", "trees"):
        return False
    if name == "points":
        extra = {"loop": 0} if "outline" in operator else {}
        lift = (0,) * (field.fixed_type.properties["co"].array_length - 2)
        return [{"name": "", "co": (*xy, *lift), **extra} for xy in LOOP]
    if name == "targets":
        return [{"name": obj.name} for obj in bpy.context.selected_objects]
    if name == "blows":
        return _blows(field, random)
    if name in ("origin", "point"):
        return _place(random, 60 * (name == "origin"))
    if name == "direction":
        return 0, 0, -1
    if name in ("normal", "edge"):
        return 1, random.random(), 0
    if name == "hill":  # some too high for the grid
        return random.choice((None, 0, 1, 2, 9))
    if field.type == "BOOLEAN":
        return random.random() < 0.5
    if field.type == "ENUM" and field.enum_items and not field.is_enum_flag:
        return random.choice(field.enum_items).identifier
    if field.type in ("INT", "FLOAT") and not field.is_array:
        if name in SMALL and field.default > SMALL[name]:
            return SMALL[name]
        if name in ("seed", "color") or (field.hard_min, field.hard_max) == (0, 1):
            return random.randrange(9) if field.type == "INT" else random.random()
    return None


def _place(random, height):
    active = bpy.context.active_object
    x, y, z = active.location if active else (0, 0, 0)
    return x + random.uniform(-2, 2), y + random.uniform(-2, 2), z + 2 + height


def _blows(field, random):
    blow = {"name": "", "point": _place(random, 0), "normal": (0, 0, 1), "direction": (0, 0, -1)}
    if bpy.context.active_object:
        blow |= {"name": bpy.context.active_object.name, "target": bpy.context.active_object.name}
    return [{key: value for key, value in blow.items() if key in field.fixed_type.properties}]


def _file_for(operator, random, folder):
    if "svg" in operator:
        (folder / "loop.svg").write_text(SVG)
        return folder / "loop.svg"
    if "terrain" in operator:
        ramp = np.add.outer(np.arange(32), np.arange(32)).astype(np.uint8)
        Image.fromarray(ramp).save(folder / "heights.png")
        return folder / "heights.png"
    if "ride" in operator:
        return folder / "ride.mp4"
    if "godot" in operator:
        return folder / "project"
    return folder / f"export.{random.choice(('glb', 'obj', 'fbx', 'stl'))}"
