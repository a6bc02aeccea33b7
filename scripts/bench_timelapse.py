"""What Bake Time-lapse costs for a town and a house, beside release 0.1.

Run it with `python3 scripts/dev.py bench timelapse [CELLS ...]`. The target is for 10,000 cells.
Times are processor time, with the view layer's update included.
"""

from typing import Any

from bench_ruin import compare


def bake_timelapse(building: Any) -> Any:
    return building.bake_timelapse()


if __name__ == "__main__":
    compare(bake_timelapse)
