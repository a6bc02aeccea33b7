"""The schemas of the ride: its baked camera, and what its panel is set to."""

from typing import Any

import bpy

from ...geometry.ride.path import DOG_PACE, EYE_HEIGHT, EYE_HEIGHTS, SPEEDS
from .schema import Schema, field, hidden


class StoredRide(Schema):
    camera: bpy.types.Object | None = hidden()
    road_checksum: str = hidden()  # of the road that the camera was baked on


class RideSettings(Schema):
    """The Ride panel's settings, as `scene.stonewright_ride`. The API does not read them."""

    STORED_AS = bpy.types.Scene, "stonewright_ride"

    road: str = field("Road", "The road to ride. If none is chosen, the first")
    speed: float = field(
        "Speed",
        "How fast to ride. While you ride, the mouse wheel changes it",
        unit="VELOCITY",
        default=10.0,
        min=SPEEDS[0],
        max=SPEEDS[1] / DOG_PACE,
        soft_min=1.0,
        soft_max=60.0,
        step=50,
        precision=1,
    )
    dog: bool = field("Dog", "Ride as the dog: half as fast again, bounding and barking")
    eye_height: float = field(
        "Eye Height",
        "How far above the road you ride",
        subtype="DISTANCE",
        default=EYE_HEIGHT,
        min=EYE_HEIGHTS[0],
        max=EYE_HEIGHTS[1],
        soft_min=0.3,
        soft_max=30.0,
    )

    @property
    def pace(self) -> float:
        """The speed that is really ridden."""
        return self.speed * (DOG_PACE if self.dog else 1)

    def road_of(self, terrain: Any) -> Any:
        """The chosen one of a terrain's roads, or else its first."""
        return terrain.roads[max(terrain.settings.drawn_roads.find(self.road), 0)]

    def arguments(self, terrain: Any) -> dict[str, Any]:
        """The keyword arguments for a terrain's `ride`."""
        how = {"speed": self.pace, "dog": self.dog, "eye_height": self.eye_height}
        return how | {"road": self.road_of(terrain)}
