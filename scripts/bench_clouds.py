"""The viewport's upsampled clouds beside the same shader at full resolution, and the bake.

Run it with `python3 scripts/dev.py bench clouds`. It needs a graphics driver; software will do.
"""

import statistics
import time
from math import radians

import numpy as np
from headless_graphics import start_graphics

import gpu  # isort: skip  (bpy provides these)
from mathutils import Euler, Matrix  # isort: skip
from stonewright.geometry.clouds.march import Clouds, march, panorama_rays
from stonewright.geometry.look.daylight import NOON, daylight_at
from stonewright.scene.look.cloud_bake import PANORAMA
from stonewright.shaders.clouds import UPSAMPLES, CloudPasses, CloudPrograms, View
from stonewright.shaders.programs import RenderTarget, drawing, read_target

SIZE = (1920, 1080)
LENS = Matrix.Diagonal((35 / 18, 35 / 18 * SIZE[0] / SIZE[1], 1, 1))  # 35 mm
BEARINGS = (0, 70, 140, 210, 280)


def view_towards(bearing: float) -> View:
    """With the horizon at the foot of the picture."""
    return View.of(Euler((radians(106), 0, radians(bearing))).to_matrix(), LENS)


def seconds_to_update(passes: CloudPasses, clouds: Clouds, view: View) -> float:
    started = time.perf_counter()
    passes.update(clouds, view, SIZE)
    with passes.targets[-1].bind():  # reading a pixel waits for the drawing to end
        gpu.state.active_framebuffer_get().read_color(0, 0, 1, 1, 4, 0, "FLOAT")
    return time.perf_counter() - started


def picture(programs: CloudPrograms, passes: CloudPasses, view: View) -> np.ndarray:
    """The finished sky in levels of 0 to 255."""
    target, marched = RenderTarget(SIZE), passes.targets[-1].texture_color
    with target.bind(), drawing():
        programs.paint_sky(view, daylight_at(NOON), marched, softness=Clouds.softness, ink=(0,) * 4)
    return 255 * read_target(target)[..., :3].clip(0, 1) ** (1 / 2.2)


def main() -> None:
    start_graphics()
    print(f"{gpu.platform.renderer_get()}, {gpu.platform.backend_type_get()}, {SIZE[0]}x{SIZE[1]}")
    programs = CloudPrograms()
    for clouds in (Clouds(), Clouds(coverage=0.9)):
        paths = [CloudPasses(programs, upsamples) for upsamples in (0, UPSAMPLES)]
        for passes in paths:
            seconds_to_update(passes, clouds, view_towards(-1))
        views = [view_towards(bearing) for bearing in BEARINGS]
        times = [[seconds_to_update(passes, clouds, view) for passes in paths] for view in views]
        full, upsampled = map(statistics.median, zip(*times, strict=True))
        error = np.abs(np.subtract(*(picture(programs, passes, views[-1]) for passes in paths)))
        print(
            f"coverage {clouds.coverage}: full {full * 1e3:.0f} ms, "
            f"upsampled {upsampled * 1e3:.0f} ms, {full / upsampled:.1f} times faster (target 6); "
            f"error of 255: mean {error.mean():.2f}, 99th percentile {np.quantile(error, 0.99):.1f}"
        )
    for name, bake in (
        ("shader", lambda: programs.panorama(clouds, PANORAMA)),
        ("numpy", lambda: march(clouds, panorama_rays(*PANORAMA))),
    ):
        started = time.perf_counter()
        bake()
        print(f"bake by {name}, coverage {clouds.coverage}: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
