"""Building a wobbly house by clicking, and the ripples and puffs that answer."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
import stonewright as sw
from gui.setups import DEFAULT, INDUSTRY, NUMPAD, under
from mathutils import Vector
from stonewright.operators.building import effects, preview
from stonewright.scene.building.api import building_of
from stonewright.scene.store.effects import EffectSettings
from stonewright.shaders import overlay
from towns import shown_meshes


def house():
    return sw.House(bpy.data.objects["House"])


def start(ui, **settings):
    ui.draw_plainly()
    with ui.in_viewport():
        bpy.ops.stonewright.new_house(**settings)
    yield from ui.checkpoint()
    yield from ui.look_at((1.5, 1.5, 5), distance=32, tilt=62, turn=20)


def on_cell(cell, offset):
    return tuple(house().bend([(np.add(cell, 0.5) + offset) * house().cell_size])[0])


def points_of(mesh):
    points = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", points)
    return points


def stored(root):
    return np.concatenate([points_of(obj.data) for obj in root.instance_collection.objects])


def shown(root):
    return np.concatenate([points_of(mesh) for mesh in shown_meshes(building_of(root))])


def displacement(root):
    """How far the farthest point of a house is shown from where it is stored."""
    return np.abs(shown(root) - stored(root)).max()


def rippling_chunks():
    return [obj for obj in bpy.data.objects if "Stonewright Ripple" in obj.modifiers]


def watch(root):
    """Wait for the effects to end, and give how far any point was from its place meanwhile."""
    seen = []
    while effects.is_playing():
        seen.append(shown(root))
        yield
    return np.abs(np.array(seen) - shown(root)).max()


def test_clicks_build_a_house_and_each_ripples_for_a_moment(ui):
    yield from start(ui)
    EffectSettings.of(bpy.context.scene).ripples = False
    yield from ui.press("FIVE")
    yield from ui.click((1.5, 1.5, 0))
    yield from ui.click(on_cell((0, 0, 0), (0, 0, 0.6)))
    assert house().cells == {(0, 0, 0): 4, (0, 0, 1): 4}
    assert not effects.is_playing()
    EffectSettings.of(bpy.context.scene).ripples = True
    yield from ui.move(on_cell((0, 0, 1), (0, -0.5, 0)))
    with ui.in_viewport():
        assert preview.previewed_cell(bpy.context)[1] == (0, -1, 1)
    ui.area.spaces.active.shading.type = "SOLID"
    yield from ui.press("LEFTMOUSE")
    assert (0, -1, 1) in house().cells
    root, frame = house().object, bpy.context.scene.frame_current
    before = stored(root)
    assert (yield from watch(root)) > 0.1
    assert displacement(root) == 0 and not rippling_chunks()
    assert np.array_equal(stored(root), before) and bpy.context.scene.frame_current == frame
    yield from ui.press("Z", ctrl=True)
    assert len(house().cells) == 2


def test_a_removal_puffs_and_nothing_is_left_in_the_file(ui):
    overlays = overlay.shown()
    yield from start(ui, floors=4, seed=1)
    count = len(house().cells)
    yield from ui.click(on_cell((0, 0, 3), (0, -0.5, 0)), ctrl=True)
    assert len(house().cells) == count - 1
    assert rippling_chunks() and len(overlay.shown()) == len(overlays) + 1
    yield from ui.screenshot("house_puffs")
    yield from ui.click(on_cell((0, 0, 0), (0, -0.5, 0)))
    yield from ui.press("Z", ctrl=True)
    yield from ui.press("Z", ctrl=True, shift=True)
    assert not rippling_chunks()
    yield from ui.click((10, 1.5, 0))
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "house.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
        with bpy.data.libraries.load(path) as (saved, _):
            assert "Stonewright Ripple" not in saved.node_groups
    assert overlay.shown() == overlays


def test_keys_reroll_and_pin_the_piece_under_the_mouse(ui):
    yield from start(ui)
    house().fill([(0, 0, z) for z in range(2)])
    EffectSettings.of(bpy.context.scene).ripples = False
    yield from ui.move(on_cell((0, 0, 1), (0, 0, 0.6)))
    before = set(house().pieces)
    yield from ui.press("R")
    assert set(house().pieces) != before
    yield from ui.press("P")
    assert sum(piece.pinned for piece in house().pieces) == 1


def test_undo_in_the_first_ripple_of_a_file(ui):
    yield from start(ui, floors=3, seed=1)
    before = house().pieces
    with ui.in_viewport():
        bpy.ops.stonewright.reroll_house("EXEC_DEFAULT", True)
    while not rippling_chunks():
        yield
    yield from ui.press("Z", ctrl=True)
    assert house().pieces == before
    assert not (rippling_chunks() or effects.is_playing())


def test_a_drag_keeps_to_its_storey_and_escape_brings_the_pieces_back(ui):
    yield from start(ui, wobble=1)
    EffectSettings.of(bpy.context.scene).ripples = False
    house().fill([(0, 0, z) for z in range(3)])
    before, first = house().pieces, on_cell((0, 0, 2), (0, -0.5, 0))
    yield from ui.move(first)
    yield from ui.event("LEFTMOUSE", "PRESS")
    yield from ui.move(np.add(first, (9, 0, 0)).tolist())
    added = [cell for cell in house().cells if cell[:2] != (0, 0)]
    assert len(added) >= 3 and {z for _, _, z in added} == {2}
    yield from ui.press("ESC")
    yield from ui.event("LEFTMOUSE", "RELEASE")
    assert house().pieces == before


def test_a_town_beside_a_house_ripples_too(ui):
    town = sw.Town.create(sw.make_grid([(20, -12), (44, -12), (44, 12), (20, 12)]))
    yield from start(ui)
    yield from ui.look_at((30, 0, 0), distance=50)
    yield from ui.click((32, 0, 0))
    assert len(town.cells) == 1 and not house().cells
    assert (yield from watch(town.object)) > 0.1
    assert not rippling_chunks()


@under(DEFAULT, INDUSTRY, NUMPAD)
def test_clicks_mark_the_cells_of_a_piece(ui):
    kit = sw.Kit.create(sw.House.create())
    with ui.in_viewport():
        bpy.ops.stonewright.find_kit_piece(piece="wall")
        bpy.ops.stonewright.mark_cells("INVOKE_DEFAULT", kind="filled")
    yield from ui.redraw()
    frame, before = bpy.context.active_object.parent.matrix_world, kit.marks("wall")
    yield from ui.click(frame @ Vector((3, 0, 0)))
    yield from ui.press("C")
    yield from ui.press("UP_ARROW")
    yield from ui.click(frame @ Vector((0, 1.5, 1.5)))
    yield from ui.press("RET")
    assert not ui.running_operators
    assert kit.marks("wall") == before._replace(
        filled=((0, 0, 0), (1, 0, 0)), covers=((0, 1, 0), (0, 1, 1))
    )
