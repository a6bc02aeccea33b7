"""Draw the Build tool's toolbar icon, in Blender's format of colored triangles.

python3 scripts/make_tool_icon.py
"""

from pathlib import Path

ICON = Path(__file__).resolve().parent.parent / "operators" / "building" / "icon.dat"
HEADER = b"VCO\x00" + bytes([255, 255, 0, 0])  # the range of x and y, then their start

Polygon = list[tuple[int, int]]


def box(left: int, bottom: int, right: int, top: int) -> Polygon:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


# Convex and counter-clockwise, from back to front.
PARTS = [
    ("F4D972", box(128, 52, 208, 118)),  # house
    ("D99464", [(128, 118), (220, 118), (190, 160), (128, 160)]),
    ("24506A", box(156, 52, 180, 96)),
    ("F4EDDF", box(56, 52, 128, 160)),  # tower
    ("E2545A", [(42, 160), (142, 160), (92, 228)]),
    ("24506A", box(81, 116, 103, 142)),
    ("24506A", box(81, 72, 103, 98)),
    ("55C2BC", box(36, 32, 220, 52)),  # water
]


def main() -> None:
    corners, colors = bytearray(), bytearray()
    for color, polygon in PARTS:
        for index in range(2, len(polygon)):
            corners += bytes([*polygon[0], *polygon[index - 1], *polygon[index]])
            colors += bytes.fromhex(f"{color}FF") * 3
    ICON.write_bytes(HEADER + corners + colors)


if __name__ == "__main__":
    main()
