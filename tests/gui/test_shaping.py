"""A hill, a river from it to the sea, and two towns joined across it: each made and undone."""

import bpy
import numpy as np
import stonewright as sw
from gui.test_paths import OPS, clicks, gap, on
from stonewright.scene.terrain.gates import gates_of

COAST = np.linspace([1.0] * 9, [0.0] * 9, 9) ** 0.6  # a plain that falls to a sea in the south
PLOT = [(-16, -16), (16, -16), (16, 16), (-16, 16)]
HILL = (0, 75)


def town_at(terrain, xy):
    town = sw.Town.create(sw.make_grid(PLOT))
    town.object.location = (*xy, 0)
    terrain.settle(town)
    town.generate(seed=1)
    return town


def state_of(terrain, towns):
    paths = [path.points.tolist() for path in (*terrain.rivers, *terrain.roads)]
    return terrain.ground.heights.tolist(), paths, [dict(town.cells) for town in towns]


def test_a_hill_a_river_and_a_forked_road_between_two_towns_and_undo(ui):
    terrain = sw.Terrain.create(COAST, size=260, height=12, resolution=64, roadside=False)
    terrain.change(water="SEA", water_share=0.4)
    towns = west, east = town_at(terrain, (-90, 0)), town_at(terrain, (90, -5))
    bpy.context.view_layer.objects.active = terrain.object
    ui.draw_plainly()
    yield from ui.checkpoint()
    yield from ui.look_at((0, 0, 0), distance=340, tilt=20, turn=0)
    states, plain = [state_of(terrain, towns)], terrain.height_at([HILL])[0]

    yield from ui.push(OPS.start_sculpting)
    yield from clicks(ui, terrain, HILL)
    brush = bpy.context.window_manager.stonewright_land
    assert abs(terrain.height_at([HILL])[0] - plain - brush.height) < 0.5
    states.append(state_of(terrain, towns))

    yield from ui.push(OPS.draw_river)
    yield from clicks(ui, terrain, (0, 65))
    yield from ui.press("RET")
    (river,) = terrain.rivers
    water = river.points[:, 2]
    assert water[0] > plain + 3 and np.diff(water).max() < 1e-6
    assert abs(water[-1] - terrain.water_level) < 0.1
    states.append(state_of(terrain, towns))

    gate = max(gates_of(terrain, west), key=lambda gate: gate.heading[0])
    yield from ui.push(OPS.draw_road, add=True)
    yield from ui.click(gate.position)
    yield from clicks(ui, terrain, (-20, 5), (35, 10), (70, 90))
    yield from ui.press("RET")
    (trunk,) = terrain.roads
    assert gap(trunk, gate.position) < 1
    crossing = min(trunk.points, key=lambda point: gap(river, point))
    assert gap(river, crossing) < 1 and crossing[2] > terrain.height_at([crossing])[0] + 2
    assert terrain.settings.read_roads()[0].bridged.any()
    states.append(state_of(terrain, towns))

    yield from ui.push(OPS.join_places)
    yield from clicks(ui, terrain, west.object.location[:2], east.object.location[:2])
    _, fork = terrain.roads
    assert np.linalg.norm(trunk.points - fork.points[0], axis=1).min() < 1
    assert np.abs(fork.points[-1, :2] - east.object.location[:2]).max() < 16
    assert min(gap(river, point) for point in fork.points) > river.width, "one bridge serves both"
    ui.area.spaces.active.shading.type = "SOLID"
    ui.area.spaces.active.clip_start = 1
    yield from ui.screenshot("shaping")
    ui.draw_plainly()

    yield from ui.move(on(terrain, (0, 0))[0])
    for state in reversed(states):
        assert state_of(terrain, towns) != state
        yield from ui.press("Z", ctrl=True)
        assert state_of(terrain, towns) == state
