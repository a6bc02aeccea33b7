"""The tools that select, move, detail and extend a town, aimed at it at random.

What each does is not predicted. It is held to what it must leave alone.
"""

from collections import Counter
from math import cos, sin, tau

import bpy
import numpy as np
from mathutils import Vector
from random_arguments import call
from stonewright.geometry.town.cells import cells_of
from stonewright.geometry.town.choices import DetailState
from stonewright.operators.select.selection import selected_keys
from stonewright.scene.common.duplicates import Duplicates
from stonewright.scene.town.api import KINDS
from stonewright.scene.town.choices import ChoiceCounts
from stonewright.scene.town.objects import kept_duplicates, kept_objects
from towns import fingerprints

BUILT = ("house", "hall", "rampart")
ROOFS = ("AUTOMATIC", "TURN", "GABLE", "HIP", "FLAT", "CONE", "SPIRE", "LIGHTHOUSE", "WINDMILL")
REMOVING = ("hide_detail", "clear_choices")
MOST_VERTICES = 260
ACTIONS = {
    "move_cells": 6,
    "duplicate_cells": 3,
    "paste_cells": 3,
    "raise_cells": 2,
    "lower_cells": 2,
    "delete_cells": 1,
    "recolor_cells": 1,
    "set_cells_kind": 1,
    "generate_town": 2,
    "extend_outline": 2,
    "place_detail": 9,
    "slide_detail": 3,
    "hide_detail": 2,
    "reroll_detail": 2,
    "pin_detail": 2,
    "set_roof": 3,
    "clear_choices": 1,
}


def cells_with_kinds(town):
    colors = dict(town.cells)
    return {cell: (colors[cell], kind) for cell, kind in town.kinds.items()}


def decisions_of(obj):
    """A town's choices as they are stored, past any cache, and its grid."""
    stored = obj.stonewright.choices
    roofs = stored.roofed.tolist(), stored.roofs.read()
    return stored.details.read(), roofs, stored.origins.read(), obj.stonewright.town_grid.digest


def shown_by(town):
    """Each chunk's fingerprint, and the user's objects with their places."""
    duplicates = Duplicates(town.object)
    placed = duplicates.present(duplicates.keys()).values()
    places = sorted((obj.session_uid, np.array(obj.matrix_basis).tolist()) for obj in placed)
    return fingerprints(town), places


def built(cells):
    return {cell: each for cell, each in cells.items() if each[1] in BUILT and cell[1]}


def outside(cells, vertices):
    return {cell: each for cell, each in cells.items() if cell[0] not in vertices}


class Artist:
    """One action on the active town, which must be the only one in sight."""

    def __init__(self, town, random, log):
        self.town, self.random, self.log = town, random, log
        self.before, self.selected = cells_with_kinds(town), set()

    def act(self):
        """Gives the operator's name if it has finished."""
        town = self.town
        (name,) = self.random.choices(list(ACTIONS), list(ACTIONS.values()))
        if "_cells" in name or name == "generate_town":
            self.select()
        arguments, check = getattr(self, name)()
        self.log.append((name, arguments))
        state, placed = self.state(), self.count_placed()
        if not call(getattr(bpy.ops.stonewright, name), arguments):
            assert self.state() == state, "a refusal has changed the town"
            return None
        check(cells_with_kinds(town))
        assert name in REMOVING or self.count_placed() >= placed, "a placed detail is lost"
        if self.state()[:2] != state[:2]:
            self.check_shown()
        return name

    def state(self):
        root = self.town.object
        facts = cells_with_kinds(self.town), decisions_of(root), shown_by(self.town)
        return *facts, list(kept_objects(root)), len(bpy.data.objects)

    def count_placed(self):
        choices = self.town.settings.choices.read().details.values()
        return sum(each.state == DetailState.PLACED for each in choices)

    def check_shown(self):
        town, shown = self.town, shown_by(self.town)
        town._redraw()
        assert shown_by(town) == shown, "an edit has missed something that a rebuild finds"
        choices, kept = town.settings.choices.read().details, kept_duplicates(town.object)
        objects = [d for d in town.details if d.id in choices and choices[d.id].name in kept]
        assert len(shown[1]) == len(objects), "an object of the user's does not show"

    def select(self):
        ops = bpy.ops.stonewright
        if self.random.random() < 0.05:
            call(ops.select_all_cells, {})
        elif self.random.random() < 0.8:
            for mode in ("SET", "ADD", "ADD", "SUB")[: self.random.choice((1, 1, 2, 4))]:
                self.log.append(("select_cells", ray := self.ray(slant=0) | {"mode": mode}))
                call(ops.select_cells, ray)
        self.selected = set(map(tuple, cells_of(selected_keys(self.town)).tolist()))
        assert self.selected <= set(self.before)

    def ray(self, slant=1.0):
        """A ray at some cell, more often a building's."""
        cells = sorted((self.random.random() < 0.7 and built(self.before)) or self.before or [None])
        cell = self.random.choice(cells)
        point = Vector(self.town.cell_centers([cell])[0] if cell else (0, 0, 0))
        return self.ray_at(Vector(self.town.matrix[:3] @ (*point, 1)) + self.jitter(1), slant)

    def ray_at(self, point, slant):
        way = (self.jitter(2 * slant) + Vector((0, 0, -1))).normalized()
        return {"origin": (point - way * 40)[:], "direction": way[:]}

    def ray_at_detail(self):
        if not (details := self.town.hidden_details + self.town.details):
            return self.ray()
        chosen = [each for each in details if each.pinned] if self.random.random() < 0.4 else ()
        detail = self.random.choice(chosen or details)
        way = -(detail.matrix.col[1].xyz.normalized() + Vector((0, 0, 0.3))).normalized()
        return {"origin": (Vector(detail.corners.mean(axis=0)) - 1.5 * way)[:], "direction": way[:]}

    def jitter(self, reach):
        return Vector([self.random.uniform(-reach, reach) for _ in "xy"]).to_3d()

    def landing(self):
        return {
            "offset": self.jitter(self.random.choice((5, 14)))[:2],
            "layers": self.random.choice((0, 0, 0, 1, -1, 3)),
            "turn": self.random.choice((0, self.random.uniform(0, tau))),
        }

    def keeps_cells(self, after):
        assert after == self.before

    def keeps_the_unselected(self, after):
        lost = {cell for cell, each in self.before.items() if after.get(cell) != each}
        assert lost <= self.selected, "a cell that was not selected has changed"

    def keeps_buildings(self, after):
        assert built(self.before).items() <= after.items(), "a building has changed"

    def without_filler(self):
        """The cells, but for those that a landing has put in holes. The next adds its own."""
        shapes = self.town.object.stonewright_rest_shapes.shapes
        filler = {tuple(cell) for each in shapes for cell in cells_of(each.filler[:, 0]).tolist()}
        return {cell: each for cell, each in self.before.items() if cell not in filler}

    def move_cells(self):
        before = self.without_filler()

        def check(after):
            others = built(before).keys() - self.selected
            assert all(after.get(cell) == before[cell] for cell in others)
            ours, theirs = (
                Counter(each for each in cells.values() if each[1] in BUILT)
                for cells in (before, after)
            )
            assert not ours - theirs, "a move has lost cells"

        return self.landing(), check

    def duplicate_cells(self):
        before = self.without_filler()

        def check(after):
            self.keeps_buildings(after)
            count = sum(each[1] in BUILT for each in after.values()) - len(built(self.before))
            assert count >= len(self.selected & built(before).keys()), "a copy lacks cells"

        return self.landing(), check

    def paste_cells(self):
        if self.random.random() < 0.5:  # Or else they may be from another town, or another file.
            call(bpy.ops.stonewright.copy_cells, {})
        return self.landing(), self.keeps_buildings

    def raise_cells(self):
        def check(after):
            assert self.before.items() < after.items()
            for vertex, layer in after.keys() - self.before.keys():
                assert after[vertex, layer] == self.before[vertex, layer - 1]
                assert (vertex, layer - 1) in self.selected and after[vertex, layer][1] in BUILT

        return {}, check

    def lower_cells(self):
        def check(after):
            self.keeps_the_unselected(after)
            assert self.before.keys() - after.keys() <= built(self.before).keys()

        return {}, check

    def delete_cells(self):
        return {}, self.keeps_the_unselected

    def recolor_cells(self):
        return {"color": self.random.randrange(10)}, self.keeps_the_unselected

    def set_cells_kind(self):
        return {"kind": self.random.choice(KINDS).upper()}, self.keeps_the_unselected

    def generate_town(self):
        def check(after):
            vertices = {vertex for vertex, _ in self.selected}
            assert outside(after, vertices) == outside(self.before, vertices)

        return {"only_selected": True, "seed": self.random.randrange(9), "height": 3}, check

    def extend_outline(self):
        grid, generate = self.town.grid, self.random.random() < 0.5
        middle = self.random.choice(grid.vertices[grid.outer]) * self.random.choice((1, 1, 1, 3))
        radius = self.random.uniform(1, 12) if len(grid.vertices) < MOST_VERTICES else 0.5
        ring = [middle + radius * np.array([cos(k * tau / 7), sin(k * tau / 7)]) for k in range(7)]
        world = [(self.town.matrix @ (*xy, 0, 1))[:2].tolist() for xy in ring]

        def check(after):
            assert self.before.items() <= after.items() and (generate or after == self.before)
            (inner,) = (~grid.outer).nonzero()
            assert np.array_equal(self.town.grid.vertices[inner], grid.vertices[inner])

        points = [{"name": "", "co": xy, "loop": 0} for xy in world]
        return {"points": points, "generate": generate}, check

    def place_detail(self):
        names = [name for family in self.town.prop_names.values() for name in family]
        what = {"prop": self.random.choice(names)}
        if self.random.random() < 0.5:
            small = [obj.name for obj in bpy.context.scene.objects if obj.name.startswith("Crate")]
            others = bpy.context.scene.objects.keys()
            what = {
                "object": self.random.choice(
                    sorted(self.random.choice([small, small, others]) or others)
                )
            }
        return self.ray() | what | {"turn": self.random.uniform(0, tau)}, self.keeps_cells

    def slide_detail(self):
        return self.ray_at_detail() | {"offset": self.jitter(1.5)[:]}, self.keeps_cells

    def hide_detail(self):
        return self.ray_at_detail(), self.keeps_cells

    reroll_detail = pin_detail = hide_detail

    def set_roof(self):
        options = {"form": self.random.choice(ROOFS), "one_cell": self.random.random() < 0.3}
        return self.ray(slant=0) | options, self.keeps_cells

    def clear_choices(self):
        sorts = ("all", *ChoiceCounts._fields)
        return {"which": self.random.choice(sorts).upper()}, self.keeps_cells
