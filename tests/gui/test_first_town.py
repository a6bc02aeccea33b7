"""From the default file to a picture, and the question that Generate Town asks."""

import bpy
import stonewright as sw
from stonewright.scene.look import has_look

buttons = bpy.ops.stonewright


def press(ui, button, **options):
    with ui.in_viewport():
        button("INVOKE_DEFAULT", True, **options)
    yield from ui.redraw()


def redo(ui, **options):
    for name, value in options.items():
        setattr(bpy.context.window_manager.operators[-1].properties, name, value)
    with ui.in_viewport():
        assert bpy.ops.ed.undo_redo("EXEC_DEFAULT", True) == {"FINISHED"}  # with its undo step
    yield from ui.redraw()


def test_a_first_town_brings_the_look_and_the_switch_takes_it_away(ui):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    yield from ui.checkpoint()
    yield from press(ui, buttons.town_from_shape, size=40)
    yield from ui.screenshot("first_town")
    for is_on in (True, False, True):
        scene, shading = bpy.context.scene, ui.area.spaces.active.shading
        assert has_look(scene) == shading.use_scene_world == is_on
        assert (scene.camera.name == "Camera") == (scene.world.name == "World") == (not is_on)
        assert scene.objects["Light"].hide_render == is_on
        assert shading.background_type == ("WORLD" if is_on else "VIEWPORT")
        yield from redo(ui, look=not is_on)
    yield from press(ui, buttons.town_from_shape, size=40)
    assert not has_look(bpy.context.scene), "a second town brought the look"


def test_generate_town_asks_only_before_it_loses_work(ui):
    ui.draw_plainly()
    town = sw.add_town("CIRCLE", size=30)
    yield from ui.checkpoint()
    for seed in (1, 2):
        before = dict(town.cells)
        yield from press(ui, buttons.generate_town, seed=seed)
        assert town.cells != before

    town.add(tower := (town.grid.nearest((0, 0)), 30))
    yield from ui.checkpoint()
    yield from press(ui, buttons.generate_town)
    yield from ui.screenshot("generate_asks")
    yield from ui.press("ESC")
    assert tower in town.cells
    yield from press(ui, buttons.generate_town)
    yield from ui.press("RET")
    assert tower not in town.cells
    yield from redo(ui, density=0.0)
    assert max(layer for _, layer in town.cells) < 30 and not town.has_hand_work


def test_a_layout_brings_its_settings_and_a_hill_that_is_too_high_is_lowered(ui):
    def town():
        return sw.Town(bpy.data.objects["Town"])

    def settings():
        last = bpy.context.window_manager.operators[-1].properties
        return round(last.density, 2), last.height, last.hill, last.walls

    ui.draw_plainly()
    sw.add_town("CIRCLE", size=56)
    yield from ui.checkpoint()
    yield from press(ui, buttons.generate_town, preset="VILLAGE")
    assert settings()[:2] == (0.35, 2)
    yield from redo(ui, preset="HILL_TOWN")
    assert settings() == (0.6, 3, town().default_hill, True)
    yield from redo(ui, hill=40, walls=False)
    assert settings() == (0.6, 3, town().highest_hill, False)
    assert max(layer for (_, layer), kind in town().kinds.items() if kind == "street") > 0
    seed = bpy.context.window_manager.operators[-1].properties.seed
    yield from press(ui, buttons.generate_town, preset="HILL_TOWN")
    assert bpy.context.window_manager.operators[-1].properties.seed == seed + 1
    assert settings() == (0.6, 3, town().highest_hill, False), "another press forgot the settings"
    yield from press(ui, buttons.generate_town, preset="HARBOR")
    assert settings() == (0.6, 4, 0, False)
    assert all(kind == "house" for (_, layer), kind in town().kinds.items() if layer)
