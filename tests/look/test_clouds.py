"""The clouds' model, and the shaders against it."""

from dataclasses import replace
from math import radians

import bpy
import numpy as np
import pytest
import stonewright as sw
from look_checks import add_camera, render
from mathutils import Euler, Matrix
from stonewright.geometry.clouds.march import Clouds, march, panorama_rays
from stonewright.shaders.clouds import CloudPasses, CloudPrograms, View
from stonewright.shaders.mirror import Mirror
from stonewright.shaders.programs import RenderTarget, drawing, read_target

SMALL = (192, 32)
SIZE = (160, 100)
VIEW = View.of(Euler((radians(107), 0, 0)).to_matrix(), Matrix.Diagonal((2, 3.2, 1, 1)))  # 36 mm


def panorama(**settings):
    return march(Clouds(**settings), panorama_rays(*SMALL))


def test_coverage_runs_from_a_clear_sky_to_an_overcast_one():
    covered = [panorama(coverage=share)[..., 3].mean() for share in (0, 0.2, 0.4, 1)]
    assert covered == sorted(set(covered))
    assert covered[0] < 0.001 and covered[-1] > 0.8


def test_each_setting_does_what_it_says():
    def mean_height(seen):
        return np.average(np.arange(SMALL[1]), weights=seen[..., 3].sum(axis=1))

    def misty(seen):
        return ((seen[..., 3] > 0.05) & (seen[..., 3] < 0.95)).sum()

    def edges(seen):
        cloudy = seen[..., 3] > 0.5
        return np.diff(cloudy, axis=1).sum() / cloudy.sum()

    assert mean_height(panorama(height=1)) > 1.5 * mean_height(panorama(height=0))
    assert misty(panorama(softness=1)) > 1.5 * misty(panorama(softness=0))
    assert edges(panorama(size=0.6)) > 1.5 * edges(panorama(size=2))
    assert np.array_equal(panorama(), panorama())
    assert np.abs(panorama(seed=-5) - panorama()).mean() > 0.05


def test_tops_are_lit_and_undersides_shaded():
    seen = march(Clouds(), panorama_rays(384, 128))
    assert (seen[..., :3] <= seen[..., 3:] + 1e-5).all() and seen.min() >= 0
    cloudy, from_above = seen[..., 3] > 0.95, seen[..., 2]
    tops, bottoms = (cloudy & ~np.roll(cloudy, way, axis=0) for way in (-1, 1))
    assert from_above[tops].mean() > 1.5 * from_above[bottoms].mean()


@pytest.fixture(scope="module")
def programs(graphics):
    return CloudPrograms()


@pytest.mark.gpu
@pytest.mark.parametrize("clouds", [Clouds(), Clouds(1, height=0.9, size=1.7, softness=0.8)])
def test_the_shader_marches_as_numpy_does(programs, clouds):
    error = np.abs(programs.panorama(clouds, SMALL) - march(clouds, panorama_rays(*SMALL)))
    assert error.mean() < 0.002 and np.quantile(error, 0.99) < 0.03


@pytest.mark.gpu
def test_passes_double_in_size_and_run_only_after_a_change(programs):
    full, upsampled = CloudPasses(programs, 0), CloudPasses(programs)
    for passes in (full, upsampled, upsampled):
        passes.update(Clouds(), VIEW, (640, 400))
    assert [target.width for target in upsampled.targets] == [160, 320, 640]
    assert upsampled.marches == 1
    sharp, smooth = (read_target(passes.targets[-1]) for passes in (full, upsampled))
    assert np.abs(sharp - smooth).mean() < 0.02 < sharp.mean()
    assert np.abs(np.diff(smooth[..., 3])).max() < 0.25
    upsampled.update(replace(Clouds(), height=0.6), VIEW, (640, 400))
    assert upsampled.marches == 2


@pytest.mark.gpu
@pytest.mark.parametrize("hour", [12, 18])
def test_the_viewports_sky_is_the_renders(programs, scene, hour):
    add_camera(scene, tilt=-17, lens=36)
    look = sw.apply_look(scene, hour=hour, outlines="off")
    look.settings.vignette, look.settings.wind = 0, 0.2
    scene.frame_set(48)
    passes, target = CloudPasses(programs, 0), RenderTarget(SIZE)
    passes.update(Clouds(), VIEW.turned(-0.2 * 2), SIZE)
    with target.bind(), drawing():
        marched = passes.targets[0].texture_color
        programs.paint_sky(VIEW, look.daylight, marched, softness=Clouds.softness, ink=(0,) * 4)
    painted = read_target(target)[::-1, :, :3] ** (1 / 2.2)
    assert np.abs(painted - render(bpy.context.scene, SIZE))[:-4].mean() < 0.012


@pytest.mark.gpu
def test_the_other_shaders_compile(programs):
    assert Mirror() and programs.show_pass
