import bpy
import stonewright as sw
from mathutils import Vector
from stonewright.operators.carve.aim import spot_under
from stonewright.operators.common.viewport import Ray


def test_a_blow_does_not_pass_through_a_house(scene):
    bpy.ops.mesh.primitive_cube_add(location=(1.5, 10, 1.5))
    ray = Ray(Vector((1.5, -10, 1.5)), Vector((0, 1, 0)))
    assert spot_under(bpy.context, ray).obj == bpy.context.object
    sw.House.create(wobble=0).add((0, 0, 0))
    assert spot_under(bpy.context, ray) is None
