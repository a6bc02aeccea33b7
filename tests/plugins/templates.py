"""Builds each self-contained material once for a whole run, and gives the tests copies of it.

Blender checks a whole node tree at each edit, so building one takes a hundred times as long as
copying it, and most tests make a town. The templates are in temporary data, which is in no file.
"""

from functools import partial

import bpy
import numpy as np
import pytest

SELF_CONTAINED = ("masonry", "water", "marble", "golem")  # Their shaders use no image or group.


@pytest.fixture(scope="session", autouse=True)
def material_templates():
    from stonewright.scene.common import materials

    build_in, templates = materials._built, {}

    def copied(data, name, build):
        call = partial(build)
        if call.func.__module__.rpartition(".")[2] not in SELF_CONTAINED:
            return build_in(data, name, build)
        key = (call.func, *call.args, *call.keywords.items())
        if key not in templates:
            templates[key] = build_in(temporary, name, build)
        material = templates[key].copy()
        material.name = name
        return material

    with bpy.data.temp_data() as temporary, pytest.MonkeyPatch.context() as patch:
        # Blender 4.5 counts one reference too few, and would free the data twice. An array that
        # holds itself is never collected, so its reference makes up for that.
        holder = np.empty(2, object)
        holder[0], holder[1] = temporary, holder
        patch.setattr(materials, "_built", copied)
        yield
        templates.clear()
