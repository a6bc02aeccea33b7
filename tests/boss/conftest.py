import bpy
import pytest
import stonewright as sw
from carve_checks import box


@pytest.fixture(scope="session")
def golem_file(tmp_path_factory):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    sw.Boss.create_golem()
    path = str(tmp_path_factory.mktemp("boss") / "golem.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    return path


@pytest.fixture
def golem(golem_file):
    bpy.ops.wm.open_mainfile(filepath=golem_file)
    return sw.Boss(bpy.data.objects["Golem"])


@pytest.fixture
def pillar(scene):
    """A square pillar, 1 by 1 by 4, whose groups "base" and "top" meet at a height of 3."""
    obj = box((-0.5, -0.5, 0), (0.5, 0.5, 4))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.subdivide(number_cuts=11)
    bpy.ops.object.mode_set(mode="OBJECT")
    for name, is_top in (("base", False), ("top", True)):
        members = [v.index for v in obj.data.vertices if (v.co.z > 2.9) == is_top]
        obj.vertex_groups.new(name=name).add(members, 1.0, "REPLACE")
    return obj
