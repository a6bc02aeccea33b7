"""The ride round a terrain's road: its baked camera, the dog's bark, and its video."""

from .camera import bake_ride, ride_camera, track_of
from .video import Filming, render_ride

__all__ = ["Filming", "bake_ride", "render_ride", "ride_camera", "track_of"]
