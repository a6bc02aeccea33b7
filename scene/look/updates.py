"""Making a scene follow its look's settings when they change."""

from ..store import look
from ..store.look import LookSettings
from . import cloud_bake, compositing, lighting
from .api import has_look, make_single_user


@look.light_changed.connect
@look.clouds_changed.connect
@look.sky_image_changed.connect
def _update_light(settings: LookSettings) -> None:
    if has_look(settings.id_data):
        make_single_user(settings.id_data)
        lighting.follow_settings(settings)


look.clouds_changed.connect(cloud_bake.bake_soon)
look.sky_image_changed.connect(cloud_bake.rebuild_sky)


@look.lines_changed.connect
def _update_lines(settings: LookSettings) -> None:
    make_single_user(settings.id_data)
    compositing.update(settings.id_data)
