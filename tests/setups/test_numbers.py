"""NaN and infinity are refused wherever a number goes, and arrays of no dimensions are numbers."""

from math import inf, nan

import bpy
import numpy as np
import pytest
import stonewright as sw
from export_checks import small_town, state_of_file
from random_arguments import LOOP
from stonewright.scene.store.schema import SCHEMAS

BAD = (nan, inf, -inf)
UP, DOWN, HIGH = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0), (0.0, 0.0, 50.0)
RING = np.array(LOOP, float).tolist()


def calls(folder):
    """Each function that takes numbers, with good arguments. Whole numbers are tried too."""
    town, house, boss = small_town(), sw.House.create(floors=1), sw.Boss.create_golem()
    terrain = sw.Terrain.create(size=80, height=3, resolution=16)
    terrain.set_road(RING)
    look, scene = sw.apply_look(bpy.context.scene, clouds=0), bpy.context.scene
    bpy.ops.mesh.primitive_cube_add()
    obj, cell = bpy.context.object, next(iter(town.cells))
    ray, blow = {"origin": HIGH, "direction": DOWN}, {"point": UP, "direction": DOWN}
    grid = {"outline": RING, "edge_length": 4.0, "irregularity": 0.5, "seed": 1}
    view = {"bearing": 0.0, "tilt": 0.2, "lens": 30.0}
    land = {"size": 80.0, "height": 3.0, "resolution": 16, "seed": 1, "water_share": 0.1}
    wedge = {"edge": (1.0, 0.0, 0.0), "depth": 0.3, "angle": 0.3, "length": 1.0, "reach": 1.0}
    states = dict(zip(("source", "target"), boss.states, strict=False))
    return [
        (sw.make_grid, grid | {"svg_size": 50.0}),
        (sw.add_town, grid | {"size": 30.0}),
        (town.grid.nearest, {"xy": (0.0, 0.0)}),
        (town.generate, {"seed": 1, "density": 0.5, "height": 2}),
        (town.add, {"cell": cell, "color": 1}),
        (town.bake_timelapse, {"frames": 5, "start": 1}),
        (town.bend, {"points": [UP]}),
        (town.cell_at, {"point": UP}),
        (town.raycast, ray),
        (sw.House.create, {"cell_size": 3.0, "wobble": 0.5, "seed": 1, "floors": 1}),
        (house.generate, {"seed": 1, "floors": 1}),
        (sw.make_ruin, {"building": house, "weathering": 0.5, "seed": 1}),
        (sw.place, {"thing": house, "at": UP}),
        (sw.Terrain.create, land),
        (sw.add_terrain, land),
        (terrain.change, land),
        (terrain.raycast, ray),
        (terrain.sculpt, {"stroke": RING, "radius": 20.0, "amount": 1.0}),
        (terrain.plant_trees, {"count": 5, "seed": 1}),
        (terrain.set_road, {"path": RING, "width": 4.0, "route": 1}),
        (terrain.set_road, {"seed": 1}),
        (terrain.set_clearing, {"name": "A", "outline": RING, "radius": 1.0, "level": 1.0}),
        (terrain.set_clearing, {"name": "A", "outline": RING, "shoulder": 5.0}),
        (terrain.ride, {"speed": 10.0, "eye_height": 2.0}),
        (terrain.render_ride, {"path": folder / "ride.mp4", "seconds": 1.0}),
        (sw.add_tree, {"location": UP, "height": 5.0, "seed": 1, "scale": 1.0}),
        (sw.carve_dent, {"obj": obj, **blow, "size": 0.3, "seed": 1}),
        (sw.carve_wedge, {"obj": obj, **blow, **wedge}),
        (sw.slice_plane, {"obj": obj, "point": (0.0, 0.0, 0.0), "normal": UP, "gap": 0.1}),
        (sw.fracture, {"obj": obj, "count": 2, "seed": 1, "near": UP, "stretch": 2.0}),
        (sw.fracture, {"obj": obj, "count": 2, "grain": UP, "roughness": 0.5}),
        (sw.Boss.create_golem, {"location": UP}),
        (boss.hit, {**blow, "size": 0.3, "edge": (1.0, 0.0, 0.0), "frame": 2}),
        (boss.advance, {"seconds": 1.0}),
        (boss.add_state, {"name": "Calm", "speed": 0.3, "warning": 1.0}),
        (boss.add_transition, {**states, "health": 0.5, "hits": 2, "seconds": 1.0}),
        (sw.apply_look, {"scene": scene, "hour": 9.0, "clouds": 0.0}),
        (look.keyframe_hour, {"hour": 9.0, "frame": 1}),
        (look.frame_camera, view),
        (look.turntable, view | {"seconds": 2.0}),
        (sw.export, {"objects": obj, "path": folder / "cube.stl", "size": 50.0}),
    ]


def spoiled(value, bad):
    """A number, or nested numbers, with the first one replaced. None for anything else."""
    if isinstance(value, list | tuple):
        return [spoiled(value[0], bad), *value[1:]]
    return bad if isinstance(value, int | float) else None


def test_no_argument_takes_nan_or_infinity(scene, tmp_path):
    faults, listed = [], calls(tmp_path)
    before = state_of_file()
    for function, good in listed:
        for name, value in good.items():
            for bad in filter(None, (spoiled(value, each) for each in BAD)):
                try:
                    function(**good | {name: bad})
                    faults.append(f"{function.__qualname__}({name}={bad}) was accepted")
                except sw.StonewrightError as refusal:
                    if not any(word in str(refusal).lower() for word in ("nan", "inf", "finite")):
                        faults.append(f"{function.__qualname__}({name}={bad}): {refusal}")
                except Exception as fault:
                    faults.append(f"{function.__qualname__}({name}={bad}): {fault!r}")
    assert not faults, "\n".join(faults)
    assert state_of_file() == before


def float_fields(group):
    """Each float field of a schema and of the schemas in it, with its owner."""
    for prop in (each for each in group.bl_rna.properties if each.is_runtime):
        if prop.type == "FLOAT":
            yield group, prop
        elif prop.type == "COLLECTION":
            yield from float_fields(getattr(group, prop.identifier).add())
        elif prop.type == "POINTER" and (inner := getattr(group, prop.identifier)):
            yield from float_fields(inner)


def test_no_setting_takes_nan_or_infinity(scene):
    owners = {
        bpy.types.Object: bpy.data.objects.new("Thing", None),
        bpy.types.Scene: scene,
        bpy.types.WindowManager: bpy.context.window_manager,
    }
    stored = [each for each in SCHEMAS if each.STORED_AS and each.STORED_AS[0] in owners]
    fields = [pair for each in stored for pair in float_fields(each.of(owners[each.STORED_AS[0]]))]
    assert {"wobble", "line_color", "road_width"} <= {prop.identifier for _, prop in fields}
    for group, prop in fields:
        before = np.array(getattr(group, prop.identifier))
        for bad in BAD:
            with pytest.raises(sw.StonewrightError, match="finite"):
                setattr(group, prop.identifier, np.full(before.shape, bad).tolist())
        assert np.array_equal(getattr(group, prop.identifier), before)


def test_nan_in_one_channel_of_a_color_becomes_the_default(scene):
    palette = sw.House.create(floors=1).settings.palette
    role = next(iter(palette.colors()))
    before = palette.colors()
    with pytest.warns(sw.StonewrightWarning, match="finite"):
        getattr(palette, role)[1] = nan
    assert palette.colors() == before


def test_no_button_takes_nan(scene):
    small_town()
    bpy.ops.mesh.primitive_cube_add()
    before, tried = state_of_file(), 0
    for name in dir(bpy.ops.stonewright):
        operator = getattr(bpy.ops.stonewright, name)
        for prop in operator.get_rna_type().properties if operator.poll() else ():
            if prop.type == "FLOAT":
                tried += 1
                with pytest.raises(RuntimeError, match="Give a finite number"):
                    operator(**{prop.identifier: [nan] * prop.array_length or nan})
    assert tried > 15 and state_of_file() == before


@pytest.mark.parametrize("progress", [5, 0, "print", np.arange(3)])
def test_a_progress_that_cannot_be_called_is_refused(scene, progress):
    town, house = small_town(), sw.House.create()
    before = dict(town.cells)
    with pytest.raises(sw.StonewrightError, match="progress"):
        town.generate(seed=9, progress=progress)
    with pytest.raises(sw.StonewrightError, match="progress"):
        house.fill([(0, 0, 0)], progress=progress)
    assert town.cells == before and not house.cells


def test_an_array_of_no_dimensions_is_a_number_and_no_cell(scene):
    house = sw.House.create(wobble=np.array(0.25), seed=np.array(3))
    house.add((np.array(1), 0, 0), np.array(2))
    assert house.cells == {(1, 0, 0): 2} and house.settings.wobble == 0.25
    for building in (house, small_town()):
        for method in ("add", "remove", "fill", "clear", "cell_prism", "cell_centers"):
            with pytest.raises(sw.StonewrightError, match="is not a"):
                getattr(building, method)(np.array(3))


def test_an_array_of_no_dimensions_is_no_list(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    three, look = np.array(3), sw.apply_look(scene, hour=np.array(9), clouds=0)
    for call in (
        lambda: sw.export(three, tmp_path / "three.glb"),
        lambda: sw.let_fall(three),
        lambda: sw.make_grid(RING, holes=three),
        lambda: sw.Boss.create(bpy.context.object, parts=three),
        lambda: look.frame_camera(three),
    ):
        with pytest.raises(sw.StonewrightError):
            call()
