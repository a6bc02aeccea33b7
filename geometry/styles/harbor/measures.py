"""Harbor's heights."""

from ...town.measures import Measures

MEASURES = Measures(
    layer_height=0.9, keel=-0.5, springing=0.12, eave=0.42, quay=0.5, crown=0.66, ridge=0.86
)
