"""Long work shows its progress, and Esc stops it with nothing lost."""

from contextlib import contextmanager

import bpy
import stonewright as sw
from gui.user import Pixel
from stonewright.operators.common import waiting
from stonewright.operators.common.long_changes import shown

KINDS = "objects", "meshes", "materials", "collections", "images", "node_groups"


def contents():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


@contextmanager
def watching(ui):
    """Have all work count as long, and go on while it runs."""
    before = waiting.FIRST_SECONDS, waiting.TURN_SECONDS
    waiting.FIRST_SECONDS, waiting.TURN_SECONDS, ui.is_patient = 0, 0.002, False
    try:
        yield
    finally:
        waiting.FIRST_SECONDS, waiting.TURN_SECONDS = before


@contextmanager
def held():
    """Otherwise work of a few steps may end while the keys are still being pressed."""
    take_turn, waiting.Wait.take_turn = waiting.Wait.take_turn, lambda wait: False
    try:
        yield
    finally:
        waiting.Wait.take_turn = take_turn


def until(share):
    while waiting.current_wait().job.share < share:
        yield


def to_the_end(ui):
    waiting.TURN_SECONDS = 1
    while ui.is_waiting:
        yield
    yield from ui.wait()


def press_button(ui, name, **options):
    """Have Blender itself call an operator, since a script's call is never paused."""
    keymap = bpy.context.window_manager.keyconfigs.user.keymaps["Window"]
    item = keymap.keymap_items.new(f"stonewright.{name}", "F13", "PRESS")
    for option, value in options.items():
        setattr(item.properties, option, value)
    yield from ui.press("F13")
    keymap.keymap_items.remove(keymap.keymap_items[f"stonewright.{name}"])


def test_esc_stops_a_button(ui):
    ui.draw_plainly()
    yield from ui.checkpoint()
    before = contents()
    with watching(ui):
        yield from press_button(ui, "add_terrain", trees=False, look=False)
        yield from until(0.3)
        with held():
            yield from ui.press("Z", ctrl=True)  # which must not reach Blender
            yield from ui.screenshot("waiting")
            assert ui.is_waiting
            yield from ui.press("ESC")
        assert not ui.running_operators and contents() == before

        yield from press_button(ui, "add_terrain", trees=False, look=False)
        yield from to_the_end(ui)
    assert not ui.running_operators and len(sw.Terrain(bpy.context.object).road)
    yield from ui.press("Z", ctrl=True)
    assert contents() == before


def test_esc_stops_the_separating_of_a_town_and_one_undo_takes_it_back(ui):
    ui.draw_plainly()
    sw.add_town([(-12, -12), (12, -12), (12, 12), (-12, 12)], generate=True)
    yield from ui.checkpoint()
    before = contents()
    with watching(ui):
        with held():
            yield from press_button(ui, "convert_to_mesh", separate="PROPS")
            assert ui.is_waiting
            yield from ui.press("ESC")
        assert not ui.running_operators and contents() == before
        yield from press_button(ui, "convert_to_mesh", separate="PROPS")
        yield from to_the_end(ui)
    assert bpy.context.object in bpy.data.collections["Town Objects"].all_objects[:]
    assert "Town Objects.001" not in bpy.data.collections and bpy.data.objects["Town"].hide_get()
    yield from ui.screenshot("separated")
    yield from ui.press("Z", ctrl=True)
    assert contents() == before


def test_esc_stops_a_sliders_change(ui):
    class TEST_PT_seed(bpy.types.Panel):
        bl_space_type, bl_region_type, bl_category, bl_label = "VIEW_3D", "UI", "Test", "Seed"

        def draw(self, context):
            self.layout.scale_y = 8
            self.layout.prop(shown(terrain.settings), "seed")

    def state():
        return terrain.settings.seed, terrain.ground.heights.tobytes()

    ui.draw_plainly()
    terrain = sw.Terrain.create(resolution=48, roadside=False)
    terrain.set_road()
    before = state()
    yield from ui.checkpoint()
    bpy.utils.register_class(TEST_PT_seed)
    yield from ui.open_sidebar("Test")
    region = ui.region("UI")
    slider = Pixel(region.x + region.width // 3, region.y + region.height - 80)
    with watching(ui):
        for is_stopped in (True, False):
            yield from ui.drag(slider, ui.beside(slider, 50), steps=3)
            assert ui.is_waiting
            yield from ui.press("ESC") if is_stopped else to_the_end(ui)
            assert not ui.running_operators and (state() == before) == is_stopped
    after = state()
    terrain.refresh()
    assert state() == after
    yield from ui.move(ui.center)
    yield from ui.press("Z", ctrl=True)
    assert state() == before
    bpy.utils.unregister_class(TEST_PT_seed)


def test_esc_stops_a_cut(ui):
    def state():
        return contents(), len(bpy.data.objects["Icosphere"].data.polygons)

    with ui.in_viewport():
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4)
    before = state()
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=8, tilt=65)
    for tool in ("slice", "sword", "chisel"):
        yield from ui.pick_tool(f"stonewright.{tool}")
        with watching(ui):
            for is_stopped in (True, False):
                with held():
                    yield from ui.drag((-0.5, -0.8, 0.2), (0.5, -0.8, 0.2), steps=1)
                    assert ui.is_waiting, tool
                    if is_stopped:
                        yield from ui.press("ESC")
                yield from to_the_end(ui)
                assert not ui.running_operators and (state() == before) == is_stopped, tool
        yield from ui.press("Z", ctrl=True)
        assert state() == before
