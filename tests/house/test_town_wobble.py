"""The houses' wobble on a town."""

import numpy as np
import pytest
import stonewright as sw
from house_checks import is_whole
from stonewright.geometry.town.picking import PickingShells
from towns import inner, round_grid, shown


@pytest.fixture
def town(scene):
    town = sw.Town.create(round_grid())
    town.fill([(vertex, layer) for vertex in inner(town.grid)[:12:4] for layer in range(7)])
    return town


def test_it_is_off_at_first_and_leaves_quays_and_heights_alone(town):
    assert town.settings.wobble == 0
    straight, before = shown(town), town.to_mesh().data
    town.settings.wobble = 1
    old, new = (np.array([v.co for v in mesh.vertices]) for mesh in (before, town.to_mesh().data))
    moves = np.linalg.norm(new - old, axis=1)
    assert moves.max() > 1 and moves[old[:, 2] <= town.layer_height / 2].max() < 1e-4
    np.testing.assert_allclose(new[:, 2], old[:, 2], atol=1e-4)
    town.add((inner(town.grid)[0], 7))
    assert is_whole(town)
    town.remove((inner(town.grid)[0], 7))
    town.settings.wobble = 0
    assert np.array_equal(shown(town), straight)


def test_a_ray_is_followed_only_where_it_could_hit(town, monkeypatch):
    town.settings.wobble = 1
    tower, *_, free = inner(town.grid)
    town.add((tower, 255))
    chords, raycast = [], PickingShells.raycast
    monkeypatch.setattr(PickingShells, "raycast", lambda *ray: chords.append(1) or raycast(*ray))
    assert town.raycast((*town.grid.vertices[free], 2000), (0, 0, -1)).adjacent == (free, 0)
    assert len(chords) <= 2


def test_picking_follows_the_bent_cells(town):
    town.settings.wobble = 1
    random, cells, hits = np.random.default_rng(0), town.cells, 0
    for cell, center in zip(cells, town.cell_centers(cells), strict=True):
        assert town.cell_at(center) == cell
        heading = random.normal(size=3) * (1, 1, 0) + (0, 0, -0.4)
        heading /= np.linalg.norm(heading)
        hit = town.raycast(center - 90 * heading, heading)
        # The oracle: small steps along the ray, each asking which cell it is in.
        passed = [town.cell_at(np.array(hit.position) + heading * s) for s in (-3, -1, -0.2, 0.2)]
        hits += passed[-1] == hit.cell and not any(each in cells for each in passed[:-1])
    assert hits >= len(cells) - 2  # A ray may graze a corner.
    assert town.raycast((0, 0, 100), (0, 0, 1)) is None
    free = inner(town.grid)[-1]
    assert town.raycast((*town.grid.vertices[free], 3), (0, 0, -1)).adjacent == (free, 0)
