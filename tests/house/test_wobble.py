from collections import Counter
from random import Random

import numpy as np
import pytest
from house_checks import random_cell
from stonewright.geometry.cells.table import Cells
from stonewright.geometry.core.wobble import (
    MAX_SCALE,
    MIN_SCALE,
    Wobble,
    bent_normals,
    cofactors_of,
)
from stonewright.geometry.house import lattice
from stonewright.geometry.house.shell import shell
from stonewright.geometry.house.wall_offsets import WallOffsets
from stonewright.geometry.house.wobble import HouseWobble

POINTS = np.random.default_rng(0).uniform((-1, -1, 0.001), (7, 7, 7), (4000, 3))
EXTREMES = [Wobble(1.0, scale, seed) for scale in (MIN_SCALE, MAX_SCALE) for seed in (0, 1, -7)]


def cells():
    random = Random(0)
    keys = np.unique(lattice.cell_keys([random_cell(random) for _ in range(120)]))
    return Cells.of(keys)


def jacobians(wobble):
    """The (n, 3, 3) Jacobians by differences, as an oracle for the field's own derivatives."""
    return (
        np.stack([wobble.bend(POINTS + e) - wobble.bend(POINTS - e) for e in np.eye(3) * 1e-7], 2)
        / 2e-7
    )


@pytest.mark.parametrize("field", EXTREMES)
def test_the_strongest_wobble_folds_nothing_and_can_be_undone(field):
    wobble = HouseWobble(cells(), field, 1.0)
    assert np.linalg.det(jacobians(wobble)).min() > 0.05
    assert np.abs(wobble.bend(POINTS) - POINTS).max() > 0.4
    np.testing.assert_allclose(field.unbend(field.bend(POINTS)), POINTS, atol=1e-9)
    for rest, bent in zip(POINTS[:40], wobble.bend(POINTS[:40]), strict=True):
        assert wobble.cell_at(bent) == tuple(np.floor(rest))


def test_normals_follow_the_jacobian():
    wobble = HouseWobble(cells(), Wobble(0.8), 1.0)
    normals = np.random.default_rng(1).normal(size=POINTS.shape)
    jets = wobble.wobble.bend_jets(WallOffsets.around(wobble.cells, POINTS, 0.8).jets(POINTS))
    expected = np.linalg.solve(jacobians(wobble).transpose(0, 2, 1), normals[..., None])[..., 0]
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(
        bent_normals(cofactors_of(jets), normals.T, np.arange(len(POINTS))), expected, atol=1e-4
    )


def test_the_base_stays_on_the_ground_and_no_wobble_moves_nothing():
    ground = POINTS * (1, 1, 0)
    assert not HouseWobble(cells(), Wobble(1.0), 3.0).bend(ground)[:, 2].any()
    np.testing.assert_allclose(HouseWobble(cells(), Wobble(0.0), 3.0).bend(POINTS), POINTS * 3)


def test_the_shell_is_closed_and_holds_its_cells():
    model = shell(cells())
    edges = Counter(zip(model.corners, model.corners[model.next_corners()], strict=True))
    assert all(count == 1 == edges[end, start] for (start, end), count in edges.items())
    a, b, c, _ = model.points[model.corners].reshape(-1, 4, 3).transpose(1, 0, 2)
    assert (a * np.cross(b - a, c - a)).sum() / 3 == pytest.approx(len(cells().keys))
