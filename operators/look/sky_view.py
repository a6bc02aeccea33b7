"""The sky behind everything in a viewport. It is drawn at the far plane, so geometry hides it."""

from typing import Any

from ...scene.look import Look, cloud_bake
from ...scene.store.look import LookSettings
from ...shaders.clouds import CloudPasses, CloudPrograms, View
from ...shaders.programs import drawing

_MOST_VIEWPORTS = 8  # whose clouds are kept
_INK = 0.35


class SkyView:
    def __init__(self) -> None:
        self.passes: dict[int, CloudPasses] = {}
        self._programs = CloudPrograms()

    def draw(self, context: Any, cloud_pass: str) -> None:
        look, eye = Look(context.scene), context.region_data
        settings, is_debugging = look.settings, cloud_pass != "SKY"
        if not (eye.is_perspective and (is_debugging or _lacks_sky(context.space_data, settings))):
            return
        view = View.of(eye.view_matrix.inverted().to_3x3(), eye.window_matrix)
        clouds, targets = settings.read_clouds(), []
        if clouds.coverage and view.highest() > 0:
            size = context.region.width, context.region.height
            passes = self._passes_of(context.region)
            passes.update(clouds, view.turned(-settings.wind * look.seconds), size)
            targets = passes.targets
        with drawing(blend="ALPHA_PREMULT", depth="LESS_EQUAL"):
            if targets and is_debugging:
                self._programs.show_pass.draw(targets[int(cloud_pass)].texture_color)
            else:
                self._programs.paint_sky(
                    view,
                    look.daylight,
                    targets[-1].texture_color if targets else None,
                    softness=settings.cloud_softness,
                    ink=(*settings.line_color, _INK * (settings.outlines != "OFF")),
                )

    def _passes_of(self, region: Any) -> CloudPasses:
        key = region.as_pointer()
        if key not in self.passes:
            if len(self.passes) >= _MOST_VIEWPORTS:
                self.passes.clear()
            self.passes[key] = CloudPasses(self._programs)
        return self.passes[key]


def is_solid(space: Any) -> bool:
    return space.shading.type == "SOLID" and not space.shading.show_xray


def _lacks_sky(space: Any, settings: LookSettings) -> bool:
    """Whether a viewport needs the live sky. Material Preview does until the clouds are baked."""
    if space.shading.type == "MATERIAL":
        return settings.outlines != "ONLY" and not cloud_bake.is_baked(settings)
    return is_solid(space)
