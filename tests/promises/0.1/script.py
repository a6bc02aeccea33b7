"""A script as a user of release 0.1 wrote it. It must run unchanged in every later release.

Each function starts in an empty file, and what it leaves is kept beside it as a .blend.
"""

import bpy
import stonewright as sw

SQUARE = [(-14, -14), (14, -14), (14, 14), (-14, 14)]
DOWN = (0, 0, -1)


def town(folder):
    grid = sw.make_grid(SQUARE, holes=(), edge_length=4.0, irregularity=0.5, seed=1)
    assert grid.vertices.shape[1] == 2 and grid.triangles.shape[1] == 3
    middle = grid.nearest((0, 0))
    assert not grid.outer[middle]
    town = sw.Town.create(grid, name="Port", seed=2)
    town.generate(seed=3, density=0.3, height=2, progress=lambda share: None)
    town.clear(town.cells)
    town.fill([(middle, layer) for layer in range(3)], color=2)
    hit = town.raycast((*grid.vertices[middle], 50), DOWN)
    assert isinstance(hit, sw.Hit) and hit.cell == (middle, 2)
    town.add(hit.adjacent, color=1)
    town.paint((middle, 1), 4)
    go_back = town.bookmark()
    town.remove((middle, 3))
    go_back()
    assert town.cells == {(middle, 0): 2, (middle, 1): 4, (middle, 2): 2, (middle, 3): 1}
    assert town.cell_at((*grid.vertices[middle], town.layer_height)) == (middle, 1)
    assert sw.Town(town.object).grid.nearest((0, 0)) == middle
    town.settings.palette.preset = "FJORD"
    sw.share_palette(town)
    assert town.to_mesh(details=False).data.polygons
    assert sw.make_ruin(town, weathering=0.4, seed=1).data.polygons
    for name in ("port.glb", "port.fbx", "port.obj", "port.stl"):
        sw.export([town.object], folder / name)
        assert (folder / name).stat().st_size
    try:
        town.add((middle, -1))
    except sw.StonewrightError as refusal:
        assert isinstance(refusal, ValueError)
    else:
        raise AssertionError("A cell under the water was accepted.")


def kit(folder):
    town = sw.Town.create(sw.make_grid(SQUARE))
    town.fill([(town.grid.nearest((0, 0)), layer) for layer in range(3)])
    kit = sw.Kit.create(town, name="Mine")
    kit.props["chimney"][0].scale.z = 1.5
    roof = kit.add_variant("land-roof-air-air", weight=2)
    kit.set_weight(roof, kit.weight(roof) + 1)
    kit.paint(roof, "lawn")
    kit.mark_grass(roof)
    kit.skipped_rules = {"TAPER"}
    assert kit.check() == []
    kit.apply()
    assert town.kit.changed == ["land-roof-air-air", "chimney"]


def house(folder):
    house = sw.House.create(name="Crooked", cell_size=3.0, wobble=0.7, seed=3)
    house.generate(seed=1, floors=2)
    house.clear(house.cells)
    house.fill([(0, 0, z) for z in range(3)], color=4)
    house.add((1, 0, 2), color=2)
    hit = house.raycast(house.cell_centers([(0, 0, 2)])[0] + (0, 0, 30), DOWN)
    house.pin(hit.piece)
    house.reroll()
    assert hit.piece in sw.House(house.object).pieces
    assert all(piece.name and piece.rotation in range(4) for piece in house.pieces)
    assert house.bend([(0, 0, 0)])[0][2] == 0
    assert house.bake_timelapse(frames=12).modifiers


def carving(folder):
    bpy.ops.mesh.primitive_cube_add()
    block = bpy.context.object
    bpy.ops.mesh.primitive_cube_add(size=1, location=(1, 1, 1))
    cut = sw.carve_brush(block, bpy.context.object, chips=True)
    assert isinstance(cut, sw.Cut) and round(cut.removed_volume, 4) == 0.125
    sw.let_fall(cut.chips, against=block)
    assert sw.carve_dent(block, (0, -1, 0), (0, 1, 0), 0.5, brush="pick", seed=3).changed
    assert sw.carve_wedge(block, (0, 0, 1), DOWN, (0, 1, 0), 0.6, angle=0.35).removed_volume
    assert len(sw.slice_plane(block, (0, 0, -0.5), (0, 0, 1)).pieces) == 1


def boss(folder):
    golem = sw.Boss.create_golem()
    with sw.Fight(golem) as fight:
        fight.step()
        fight.dodge((1, 0, 0))
        assert fight.outcome is None
    golem.reset()
    golem.add_state("dazed", speed=0, warning=0)
    golem.add_transition("fighting", "dazed", hits=1)
    changes = []
    golem.subscribe(lambda old, new: changes.append(new))
    golem.hit((0.7, -1.4, 4.7), (0, 1, 0), frame=2)
    golem.hit((-0.6, -1.3, 4.2), (0, 1, 0), weapon="pick", frame=4)
    assert changes[-1] == golem.state == "dazed" and golem.part_health["torso"] < 1

    bpy.ops.mesh.primitive_cube_add(location=(10, 0, 1))
    block = sw.Boss.create(bpy.context.object, parts=None)
    block.hit((10, -1, 1), (0, 1, 0), weapon="sword", size=0.5, edge=(0, 0, 1), frame=3)
    assert 0.5 < sw.Boss(block.object).health < 1
    block.bake()


def terrain(folder):
    terrain = sw.Terrain.create(None, size=160.0, height=15.0, resolution=32, seed=2)
    cottage = sw.House.create()
    cottage.add((0, 0, 0))
    terrain.settle(cottage)
    terrain.set_road([(-50, -50), (50, -50), (50, 50), (-50, 50)], width=4.0)
    assert terrain.road.shape[1] == 3 and terrain.height_at([(0, 0), (9, 9)]).shape == (2,)
    assert sw.LSystem("b", ["a -> ab", "b -> a"]).expand(5, seed=0) == "abaababa"
    bush = sw.LSystem("F", ["F -> F[+F]/(90)F[-F]F"], constants={"steps": 2, "height": 5})
    terrain.plant_trees(12, species=[bush], seed=0)
    assert sw.Terrain(terrain.object).tree_count == 12
    assert sw.add_tree(bush, location=(0, 20, 0), seed=1).data.polygons
    assert terrain.ride(speed=40.0, dog=True) == bpy.context.scene.camera


def look(folder):
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_cube_add()
    sw.apply_look(scene, clouds=0, outlines="only")
    sw.remove_look(scene)
    assert scene.world is None
    look = sw.apply_look(scene, hour=17, clouds=0, outlines="on")
    look.settings.line_width = 2
    look.turntable(seconds=2, lens=35)
    look.keyframe_hour(17, frame=1)
    assert sw.Look(scene).hour == 17
