import bpy
import pytest
import stonewright as sw
from stonewright.scene.building import ripples


def rippling_chunks():
    return [obj.name for obj in bpy.data.objects if obj.modifiers]


@pytest.mark.parametrize("direction", ["undo", "redo"])
def test_no_chunk_outlives_the_node_group_of_its_ripple(scene, direction):
    house = sw.House.create()
    house.fill([(x, 0, 0) for x in range(-4, 5)])
    bpy.ops.ed.undo_push()
    house.add((4, 0, 1))
    bpy.ops.ed.undo_push()
    if direction == "redo":
        bpy.ops.ed.undo()
    ripples.show(house, [ripples.Ring(house.cell_centers([(4, 0, 0)])[0], 0.3)])
    assert len(rippling_chunks()) > 1

    seen, after = [], getattr(bpy.app.handlers, f"{direction}_post")
    after.insert(0, lambda *_: seen.append(rippling_chunks()))
    try:
        getattr(bpy.ops.ed, direction)()
    finally:
        del after[0]
    assert seen == [[]]
    assert ((4, 0, 1) in house.cells) == (direction == "redo")
