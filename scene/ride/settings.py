"""What the Ride panel is set to. It is kept with the scene, and the API does not read it."""

from typing import TYPE_CHECKING, Any

import bpy

from ...geometry.ride.track import DOG_PACE, EYE_HEIGHT
from .camera import EYE_HEIGHTS, SPEEDS

SLOWEST, FASTEST = SPEEDS[0], SPEEDS[1] / DOG_PACE


class RideSettings(bpy.types.PropertyGroup):
    if TYPE_CHECKING:
        speed: float
        dog: bool
        eye_height: float
    else:
        speed: bpy.props.FloatProperty(
            name="Speed",
            description="How fast to ride. While you ride, the mouse wheel changes it",
            unit="VELOCITY",
            default=10.0,
            min=SLOWEST,
            max=FASTEST,
            soft_min=1.0,
            soft_max=60.0,
            step=50,
            precision=1,
            options=set(),
        )
        dog: bpy.props.BoolProperty(
            name="Dog",
            description="Ride as the dog: half as fast again, bounding and barking",
            options=set(),
        )
        eye_height: bpy.props.FloatProperty(
            name="Eye Height",
            description="How far above the road you ride",
            subtype="DISTANCE",
            default=EYE_HEIGHT,
            min=EYE_HEIGHTS[0],
            max=EYE_HEIGHTS[1],
            soft_min=0.3,
            soft_max=30.0,
            options=set(),
        )

    @property
    def pace(self) -> float:
        """The speed that is really ridden."""
        return self.speed * (DOG_PACE if self.dog else 1)

    def arguments(self) -> dict[str, Any]:
        """For `Terrain.ride`."""
        return {"speed": self.pace, "dog": self.dog, "eye_height": self.eye_height}


def ride_settings(scene: Any) -> RideSettings:
    return scene.stonewright_ride


def register() -> None:
    scene: Any = bpy.types.Scene
    props: Any = bpy.props
    scene.stonewright_ride = props.PointerProperty(type=RideSettings)


def unregister() -> None:
    scene: Any = bpy.types.Scene
    del scene.stonewright_ride


CLASSES = (RideSettings,)
