"""More of release 0.1, for the stored state that script.py leaves at its defaults."""

import bpy
import numpy as np
import stonewright as sw

TWO_LOOPS = """<svg viewBox="0 0 100 100" xmlns="http://www.w3.org/2000/svg">
<path d="M 15,50 L 50,50 L 85,50 L 80,15 L 20,15 Z" fill="none" stroke="black"/>
<path d="M 30,70 L 70,70 L 70,88 L 30,88 Z" fill="none" stroke="black"/></svg>"""


def world(folder):
    """A harbor on a shore with a road through it, beside a clearing and a forest."""
    slope = np.linspace(0, 1, 9)[:, None] * np.linspace(0.9, 1, 9)
    terrain = sw.Terrain.create(slope, size=90.0, height=8.0, resolution=16, roadside=False)
    terrain.change(water="LAKES", water_share=0.45, grade=9, snow_line=1.2)
    terrain.settings.grass_color = (0.3, 0.6, 0.2)

    outline, hole = [(-13, -12), (13, -12), (13, 12), (-13, 12)], [(4, 4), (8, 4), (8, 8), (4, 8)]
    grid = sw.make_grid(outline, holes=[hole], edge_length=3.0, irregularity=0.8, seed=2**40 + 7)
    town = sw.Town.create(grid, name="Harbor", seed=77)
    town.object.rotation_euler.z = 0.2
    for color, (x, y) in enumerate([(-6, -5), (-6, 5), (0, -5), (0, 4), (-3, -5), (-8, 8)]):
        town.fill([(grid.nearest((x, y)), layer) for layer in range(2)], color)
    settings = town.settings
    settings.skipped_rules = {"GABLES", "TERRACES", "STILTS"}
    settings.grass_density, settings.flower_share, settings.glow = 2.0, 0.5, 1.5
    settings.wobble, settings.wobble_scale, settings.wobble_seed = 0.25, 4.0, 5
    settings.palette.trim, settings.palette.wall_3 = (0.1, 0.2, 0.9), (0.9, 0.8, 0.1)
    terrain.settle(town)

    (folder / "road.svg").write_text(TWO_LOOPS)
    terrain.set_road(folder / "road.svg", width=3.0)
    terrain.set_clearing("camp", [(30, -20), (36, -20), (33, -14)], radius=2, shoulder=4)
    rules = bpy.data.texts.new("Bush")
    rules.from_string("steps = 2, height = 3\naxiom: F\nF -> F[+F]/(90)F[-F]F")
    terrain.plant_trees(5, species=[rules], seed=4, near_road=False)
    terrain.ride(speed=60.0)


def workshop(folder):
    """A house with a marked kit, a town whose kit is gone, and what is made from them."""
    house = sw.House.create(name="Marked", cell_size=2.5, wobble=0.3, seed=8)
    for color, cell in enumerate([(1, 0, 0), (1, 0, 1), (0, 0, 1), (0, 0, 0), (-1, 0, 0)]):
        house.add(cell, color)
    kit = sw.Kit.create(house, name="Portholes")
    porthole = kit.add_variant("round window", weight=50)
    brass = porthole.data.materials[0] = bpy.data.materials.new("Brass")
    if brass.node_tree is None:
        brass.use_nodes = True
    kit.set_marks(porthole, empty=[(0, 1, 0), (0, 0, 1)])
    kit.set_weight("turret", 0)
    kit.apply()
    house.reroll()
    house.pin(next(piece for piece in house.pieces if piece.name.startswith("round window")))

    grid = sw.make_grid([(-9, -9), (9, -9), (9, 9), (-9, 9)], seed=-3)
    town = sw.Town.create(grid, name="Orphan")
    town.object.location.y = -30
    for xy, layer in [((2, 2), 0), ((2, 2), 1), ((2, 2), 2), ((-3, -3), 0), ((-3, -3), 1)]:
        town.add((grid.nearest(xy), layer), color=6)
    lost = sw.Kit.create(town, name="Lost")
    lost.props["chimney"][0].scale.z = 2
    lost.apply()
    bpy.data.batch_remove([*lost.collection.all_objects, lost.collection])
    town.bake_timelapse(frames=5).location.x = 30
    sw.make_ruin(town, weathering=0.2, overgrowth=False, water=True).location.x = -30
    sw.add_tree("pine", location=(0, 15, 0), height=4)

    bpy.ops.mesh.primitive_cube_add(location=(15, 15, 1))
    boss = sw.Boss.create(bpy.context.object)
    boss.settings.front, boss.settings.strength = 0.5, 2
    boss.add_state("cracked", speed=0.5, warning=2, is_blind=True)
    boss.add_transition(None, "cracked", health=0.1, seconds=3)
    boss.hit((15, 14, 1), (0, 1, 0), frame=2)
    with sw.Fight(boss) as fight:
        for _ in range(12):
            fight.step(steering=(0, -1, 0))


def own_sky(folder):
    """A look in the place of the user's world, sun and color settings."""
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.light_add(type="SUN")
    bpy.context.object.hide_viewport = True
    scene.world = bpy.data.worlds.new("Studio")
    view = scene.view_settings
    view.view_transform, view.look = "Filmic", "High Contrast"
    view.exposure, view.gamma = 0.5, 1.25
    scene.render.compositor_precision, scene.render.use_compositing = "AUTO", False
    scene.view_layers[0].use_pass_normal = True

    look = sw.apply_look(scene, hour=8, clouds=0, outlines="only")
    look.settings.sun_turn, look.settings.haze_amount, look.settings.cloud_seed = 1.0, 0.6, 3
    look.settings.line_color = (0.5, 0, 0)
    look.keyframe_hour(8, frame=1)
    look.keyframe_hour(20, frame=20)
    look.frame_camera(bearing=0.4)
    scene.stonewright_ride.speed, scene.stonewright_ride.dog = 25, True
