import numpy as np
import pytest
from stonewright.geometry.core.noise import fractal, perlin


@pytest.mark.parametrize("noise", [perlin, fractal])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_noise_is_bounded_smooth_and_seeded(noise, dimensions):
    points = np.random.default_rng(0).uniform(-50, 50, (100, 50, dimensions))
    values = noise(points, seed=-1)
    assert values.shape == (100, 50)
    assert abs(values).max() <= 1
    assert abs(values.mean()) < 0.02 < 0.1 < values.std()
    assert abs(noise(points + 1e-3, seed=-1) - values).max() < 0.02
    assert noise(points[7, 3], seed=-1) == pytest.approx(values[7, 3])
    assert abs(np.corrcoef(values.ravel(), noise(points, seed=2).ravel())[0, 1]) < 0.05


def test_it_has_no_crease_between_cells():
    x = np.arange(-20, 20)
    left, at, right = (perlin(np.column_stack([x + d, x * 0.37])) for d in (-1e-4, 0, 1e-4))
    assert right - at == pytest.approx(at - left, abs=1e-8)
