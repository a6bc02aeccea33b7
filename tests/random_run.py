"""A seeded walk through every operator and Blender's own edits, checked against a plain model.

The model maps each root's name to its kind and its facts. Clicks, copies, renames, deletions, undo
and reopening are predicted, down to each cell's color and kind. Any other operator may only change
the kinds of root that `CHANGES` allows it, and only `DECIDING` steps a town's choices or grid.
After every step, all that is the user's must still exist, and other scenes must be as they were.
"""

import sys
import warnings
from collections import Counter
from contextlib import suppress
from random import Random

import bpy
import numpy as np
import stonewright as sw
from random_arguments import arguments_for, call
from random_artist import Artist, cells_with_kinds, decisions_of
from random_user import Belongings
from random_walks import check_walks
from stonewright.geometry.town.layouts.towns import LAYOUTS
from stonewright.scene.store.wrapper import kind_of
from stonewright.scene.town.api import KINDS

WRAPPERS = {"TOWN": sw.Town, "HOUSE": sw.House, "TERRAIN": sw.Terrain, "BOSS": sw.Boss}
BUILDINGS = {"TOWN", "HOUSE"}
# By a word in the operator's name.
CHANGES = {
    "generate": {"TOWN"},
    "build": BUILDINGS,
    **dict.fromkeys(("road", "river", "strokes"), frozenset({"TERRAIN", "TOWN"})),
    **dict.fromkeys(("town_from", "svg", "draw_outline", "new_house"), frozenset({"TERRAIN"})),
    "settle": {"TERRAIN", "TOWN"},
    "trees": {"TERRAIN"},
    "terrain": {"TERRAIN", "TOWN"},
    **dict.fromkeys(("lane", "cells", "detail", "roof", "choices"), frozenset({"TOWN"})),
    "extend": {"TERRAIN", "TOWN"},
    **dict.fromkeys(("boss", "fight", "chisel", "sword", "slice"), frozenset({"BOSS"})),
}
SLOW = ("terrain", "look", "export", "render", "example", "ruin", "timelapse", "edit_kit", "golem")
STEPS = {
    "operate": 40,
    "click": 22,
    "artist": 12,
    "fill_kinds": 8,
    "generate": 3,
    "walk": 4,
    "select": 10,
    "undo": 7,
    "redo": 4,
    "set_option": 5,
    "delete": 4,
    "duplicate": 2,
    "rename": 2,
    "edit_mode": 2,
    "reopen": 1,
    "fight": 5,
    "add_own": 3,
    "copy_ours": 3,
    "adopt": 2,
    "apply_transforms": 2,
    "make_real": 1,
    "copy_scene": 1,
}
# Mostly the tools for a town's regions and details.
ARTIST_STEPS = {name: STEPS[name] for name in ("undo", "redo", "set_option", "duplicate", "reopen")}
ARTIST_STEPS |= {"artist": 70, "click": 6, "generate": 2, "delete": 1, "settle": 2}
DECIDING = ("operate", "edit_mode", "artist", "generate", "settle", "undo", "redo", "reopen")
MOST_ROOTS, STEPS_A_FILE, UNDO_DEPTH = 6, 250, 12


class Health(float):
    """A copy measures its volume afresh, which is promised to within 1% for a closed mesh."""

    __hash__ = None

    def __eq__(self, other):
        return abs(self - other) < 0.01


def facts_of(obj):
    thing = WRAPPERS[kind_of(obj)](obj)
    if kind_of(obj) == "TOWN":
        return cells_with_kinds(thing)
    if kind_of(obj) == "HOUSE":
        return {cell: (color, None) for cell, color in thing.cells.items()}
    if kind_of(obj) == "TERRAIN":
        return thing.size, len(thing.road), thing.tree_count, sorted(thing.clearings)
    is_closed = len(obj.data.loops) == 2 * len(obj.data.edges)
    return Health(thing.health) if is_closed else len(obj.data.polygons), thing.state


def stored(scene=None):
    roots = (obj for obj in (scene or bpy.context.scene).objects if kind_of(obj) in WRAPPERS)
    return {obj.name: (kind_of(obj), facts_of(obj)) for obj in roots}


def decisions():
    towns = (obj for obj in bpy.context.scene.objects if kind_of(obj) == "TOWN")
    return {obj.name: decisions_of(obj) for obj in towns}


def check_decisions(before):
    """The towns that were there before must have the same choices and grids."""
    changed = [name for name, now in decisions().items() if before.get(name, now) != now]
    assert not changed, f"the choices or the grid of {changed} have changed"


class RandomRun:
    def __init__(self, seed, folder, steps=STEPS):
        self.random, self.folder, self.steps = Random(seed), folder, steps
        self.operators = dir(bpy.ops.stonewright)
        self.callables = [getattr(bpy.ops.stonewright, name) for name in self.operators]
        self.finished, self.log, self.tracebacks, self.to_come = Counter(), [], [], []

    def run(self, steps, progress=lambda done: None):
        # Blender prints what a handler or a property's update raises, and carries on.
        hook, sys.excepthook = sys.excepthook, lambda *error: self.tracebacks.append(error[1])
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", sw.StonewrightWarning)
                for step in range(steps):
                    if step % STEPS_A_FILE == 0:
                        self.new_file()
                        progress(step)
                    self.step()
        except Exception as error:
            error.add_note(f"After {len(self.log)} entries: {self.log[-12:]}")
            raise
        finally:
            sys.excepthook = hook

    def step(self):
        if not self.to_come:  # Drawn without putting back, so that a short run has every step.
            self.to_come = list(Counter(self.steps).elements())
            self.random.shuffle(self.to_come)
        name = "delete" if len(self.model) > MOST_ROOTS else self.to_come.pop()
        self.log.append(name)
        decided = decisions()
        getattr(self, name)()
        bpy.context.view_layer.update()
        if self.tracebacks:
            raise self.tracebacks[0]
        actual = stored()
        for root in actual | self.model:
            found, expected = actual.get(root), self.model.get(root)
            assert found == expected, f"{root} is {found!s:.200}, not {expected!s:.200}"
        check_decisions({} if name in DECIDING else decided)
        if name in ("delete", "make_real", "copy_scene"):
            self.theirs.give_up_orphans()
        self.theirs.check()
        for scene, (objects, facts) in self.others.items():
            assert set(bpy.data.scenes[scene].objects.keys()) == objects
            assert stored(bpy.data.scenes[scene]) == facts, f"{scene} has changed"
        if name not in ("undo", "redo", "reopen", "copy_scene"):
            bpy.ops.ed.undo_push()
            self.past, self.future = [*self.past[-UNDO_DEPTH:], self.snapshot()], []

    def snapshot(self):
        return dict(self.model), self.theirs.copy(), decisions()

    def restore(self):
        self.model, self.theirs, decided = (part.copy() for part in self.past[-1])
        check_decisions(decided)

    def new_file(self):
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.context.scene.render.resolution_percentage = 3
        bpy.context.scene.render.engine, bpy.context.scene.cycles.samples = "CYCLES", 1
        bpy.ops.mesh.primitive_cube_add(size=3, location=(30, 0, 1.5))
        sw.Boss.create(bpy.context.object)
        self.theirs = Belongings()
        bpy.ops.mesh.primitive_cube_add(size=0.6, location=(30, 9, 0))
        bpy.context.object.name = "Crate"
        bpy.ops.mesh.primitive_cube_add(size=4)
        bpy.ops.curve.primitive_bezier_circle_add(radius=18)
        bpy.ops.stonewright.town_from_shape(size=32)
        bpy.ops.stonewright.new_house(floors=2)
        seed = self.random.randrange(99)
        sw.Terrain.create(
            size=120, height=14, resolution=32, seed=seed, tree_count=12, roadside=False
        )
        self.model, self.others = stored(), {}
        self.theirs.claim(*(obj for obj in bpy.data.objects if obj.data and obj.users_scene))
        self.forget_history()

    def forget_history(self):
        bpy.ops.ed.undo_push()
        self.past, self.future = [self.snapshot()], []

    def operate(self):
        weights = [0.08 if any(word in name for word in SLOW) else 1 for name in self.operators]
        weights = np.multiply(weights, [operator.poll() + 1e-6 for operator in self.callables])
        (name,) = self.random.choices(self.operators, weights)
        operator, has_finished = getattr(bpy.ops.stonewright, name), False
        scene, decided = bpy.context.scene, decisions()
        if operator.poll():
            arguments = arguments_for(operator, self.random, self.folder)
            self.log.append((name, arguments))
            has_finished = call(operator, arguments)
        if bpy.context.scene != scene:  # An example opens beside the user's scene.
            example, bpy.context.window.scene = bpy.context.scene, scene
            bpy.data.batch_remove([*example.objects, example])
        free = set().union(*(kinds for word, kinds in CHANGES.items() if word in name))
        check_decisions({} if has_finished and free & {"TOWN", "TERRAIN"} else decided)
        if has_finished:
            self.finished[name] += 1
            self.accept(free)

    def accept(self, free):
        """Take new roots, and those of some kinds, into the model as they are."""
        for root, (kind, facts) in stored().items():
            # A town that follows a slope rises and sinks with it.
            follows = kind == "TOWN" and bpy.data.objects[root].stonewright.foundation.follows
            if root not in self.model or kind in free or (follows and "TERRAIN" in free):
                self.model[root] = kind, facts

    def artist(self):
        if obj := self.any_root({"TOWN"}):
            self.select(obj)
            # A ray takes the first town that it meets, and copies stand in each other.
            others = [each for each in bpy.context.visible_objects if kind_of(each) and each != obj]
            decided = {name: each for name, each in decisions().items() if name != obj.name}
            for each in others:
                each.hide_set(True)
            if name := Artist(sw.Town(obj), self.random, self.log).act():
                self.finished[name] += 1
                self.model[obj.name] = "TOWN", facts_of(obj)
                self.accept({"TERRAIN"} if name == "extend_outline" else ())
            for each in others:
                each.hide_set(False)
            check_decisions(decided)

    def click(self):
        if obj := self.any_root(BUILDINGS):
            building, cells = WRAPPERS[kind_of(obj)](obj), dict(self.model[obj.name][1])
            x, y = self.random.uniform(-9, 9), self.random.uniform(-9, 9)
            hit = building.raycast(obj.location + type(obj.location)((x, y, 500)), (0, 0, -1))
            color, action = self.random.randrange(10), self.random.random()
            if hit and hit.cell and action < 0.25:
                building.remove(hit.cell)
                del cells[hit.cell]
            elif hit and hit.cell and action < 0.4:
                building.paint(hit.cell, color)
                cells[hit.cell] = color, cells[hit.cell][1]
            elif hit and hit.adjacent:
                building.add(hit.adjacent, color)
                kind = building.kinds[hit.adjacent] if kind_of(obj) == "TOWN" else None
                assert kind in (None, "street", "house")
                cells[hit.adjacent] = color, kind
            self.model[obj.name] = kind_of(obj), cells

    def fill_kinds(self):
        """Raise a few neighboring columns by one cell, or turn their tops into another kind."""
        if obj := self.any_root({"TOWN"}):
            town, cells = sw.Town(obj), dict(self.model[obj.name][1])
            middle = self.random.choice(town.grid.vertices)
            nearest = np.argsort(np.linalg.norm(town.grid.vertices - middle, axis=1))
            rise, kinds = self.random.random() < 0.7, {}
            usual, color = self.random.choice(KINDS), self.random.randrange(10)
            for vertex in nearest[~town.grid.outer[nearest]][: self.random.randint(1, 16)].tolist():
                top = max((layer for each, layer in cells if each == vertex), default=-1)
                kind = self.random.choice((usual, usual, "street", self.random.choice(KINDS)))
                kinds[vertex, max(top + rise, 0)] = kind
            town.fill(list(kinds), color, kind=kinds)
            self.model[obj.name] = "TOWN", cells | {c: (color, kind) for c, kind in kinds.items()}

    def generate(self):
        if obj := self.any_root({"TOWN"}):
            town = sw.Town(obj)
            town.generate(
                seed=self.random.randrange(99),
                density=self.random.choice((0, 1, self.random.random())),
                height=self.random.randint(1, 3),
                hill=self.random.choice((None, 0, town.highest_hill)),
                walls=self.random.random() < 0.5,
                layout=self.random.choice(list(LAYOUTS)),
            )
            self.model[obj.name] = "TOWN", facts_of(obj)
            check_walks(town)

    def settle(self):
        if (obj := self.any_root({"TOWN"})) and (root := self.any_root({"TERRAIN"})):
            obj.location = root.location
            with suppress(sw.StonewrightError):
                sw.Terrain(root).settle(sw.Town(obj), follow=self.random.random() < 0.8)
                self.accept({"TOWN", "TERRAIN"})

    def walk(self):
        if obj := self.any_root({"TOWN"}):
            check_walks(sw.Town(obj))

    def set_option(self):
        if obj := self.any_root(BUILDINGS):
            name = self.random.choice(("wobble", "glow", "flower_share", "seed"))
            value = self.random.randrange(9) if name == "seed" else self.random.random()
            setattr(obj.stonewright, name, value)
            obj.stonewright.palette.wall_0 = np.full(3, self.random.random())

    def select(self, obj=None):
        visible = sorted(bpy.context.visible_objects, key=lambda each: each.name)
        if obj := obj or self.any_root(WRAPPERS, 0.5) or self.random.choice(visible or [None]):
            bpy.ops.object.select_all(action="DESELECT")
            obj.hide_set(False)
            if obj.hide_viewport:  # as a boss is while its bake stands in for it
                obj.hide_viewport = False
                bpy.context.view_layer.update()
            obj.select_set(True)
            bpy.context.view_layer.objects.active = obj
        return obj

    def duplicate(self):
        if obj := self.any_root(WRAPPERS):
            self.select(obj)
            bpy.ops.object.duplicate()
            self.model[bpy.context.active_object.name] = self.model[obj.name]
            check_decisions({bpy.context.active_object.name: decisions().get(obj.name)})
            self.theirs.claim(bpy.context.active_object)

    def rename(self):
        if obj := self.any_root(WRAPPERS):
            facts = self.model.pop(obj.name)
            obj.name = f"Île {len(self.log)}"
            self.model[obj.name] = facts

    def delete(self):
        if obj := self.select(self.any_root(WRAPPERS, len(self.model) / MOST_ROOTS)):
            self.model.pop(obj.name, None)
            self.theirs.give_up(obj)
            bpy.ops.object.delete()

    def edit_mode(self):
        meshes = sorted(obj.name for obj in bpy.context.visible_objects if obj.type == "MESH")
        if meshes:
            self.select(bpy.data.objects[self.random.choice(meshes)])
            bpy.ops.object.mode_set(mode="EDIT")
            for _ in range(8):
                self.operate()
            if bpy.context.mode != "OBJECT":
                bpy.ops.object.mode_set(mode="OBJECT")

    def fight(self):
        if obj := self.any_root({"BOSS"}):
            boss, action = sw.Boss(obj), self.random.random()
            with suppress(sw.StonewrightError):
                if action < 0.2:
                    boss.reset()
                elif action < 0.5:
                    boss.bake()
                elif obj.data.vertices:
                    point = obj.matrix_world @ self.random.choice(obj.data.vertices).co
                    frame = int(boss.settings.clock) + 2
                    boss.hit(point, (0.2, 1, -0.3), weapon="hammer", frame=frame)
            self.model[obj.name] = "BOSS", facts_of(obj)

    def add_own(self):
        self.theirs.add_to_a_collection(self.random)

    def copy_ours(self):
        self.theirs.copy_a_part(self.random)

    def adopt(self):
        self.theirs.adopt_debris(self.random)

    def apply_transforms(self):
        if obj := self.any_root(WRAPPERS):
            self.select(obj)
            obj.location.x += 1
            obj.rotation_euler.z += 0.3
            if obj.visible_get() and not (obj.data and obj.data.users > 1):
                bpy.ops.object.transform_apply()

    def make_real(self):
        if obj := self.any_root({"HOUSE"}):
            before, chunks = set(bpy.data.objects), obj.instance_collection
            self.select(obj)
            bpy.ops.object.duplicates_make_real()
            # Blender lets go of the collection, but goes on counting the root as its user.
            if chunks and not bpy.data.user_map(subset=[chunks])[chunks]:
                self.theirs.give_up(*chunks.objects)
            self.theirs.claim(*(set(bpy.data.objects) - before))

    def copy_scene(self):
        """Go on in a full copy. The one scene that is left behind must stay as it is."""
        for name in self.others:
            old = bpy.data.scenes[name]
            only_there = [obj for obj in old.objects if obj.users_scene == (old,)]
            self.theirs.give_up(*only_there)
            bpy.data.batch_remove([*only_there, old])
        scene = bpy.context.scene
        bpy.ops.scene.new(type="FULL_COPY")
        self.others = {scene.name: (set(scene.objects.keys()), self.model)}
        self.model = stored()
        self.forget_history()

    def undo(self):
        if len(self.past) > 1:
            bpy.ops.ed.undo()
            self.future.append(self.past.pop())
            self.restore()

    def redo(self):
        if self.future:
            bpy.ops.ed.redo()
            self.past.append(self.future.pop())
            self.restore()

    def reopen(self):
        path, decided = str(self.folder / "run.blend"), decisions()
        with self.theirs.by_name():
            bpy.ops.wm.save_as_mainfile(filepath=path)
            bpy.ops.wm.open_mainfile(filepath=path)
        check_decisions(decided)
        self.forget_history()

    def any_root(self, kinds, chance=1.0):
        names = sorted(name for name, (kind, _) in self.model.items() if kind in kinds)
        if names and self.random.random() < chance:
            return bpy.data.objects[self.random.choice(names)]
        return None
