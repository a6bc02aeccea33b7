"""Draw the toolbar's icons, in Blender's format of colored triangles.

python3 scripts/make_tool_icon.py
"""

from pathlib import Path

OPERATORS = Path(__file__).resolve().parent.parent / "operators"
HEADER = b"VCO\x00" + bytes([255, 255, 0, 0])  # the range of x and y, then their start

Polygon = list[tuple[int, int]]


def box(left: int, bottom: int, right: int, top: int) -> Polygon:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


# Convex and counter-clockwise, from back to front.
BUILD = [
    ("F4D972", box(128, 52, 208, 118)),  # house
    ("D99464", [(128, 118), (220, 118), (190, 160), (128, 160)]),
    ("24506A", box(156, 52, 180, 96)),
    ("F4EDDF", box(56, 52, 128, 160)),  # tower
    ("E2545A", [(42, 160), (142, 160), (92, 228)]),
    ("24506A", box(81, 116, 103, 142)),
    ("24506A", box(81, 72, 103, 98)),
    ("55C2BC", box(36, 32, 220, 52)),  # water
]
DETAIL = [
    ("55C2BC", box(36, 76, 76, 212)),  # shutters
    ("55C2BC", box(180, 76, 220, 212)),
    ("F4EDDF", box(76, 68, 180, 220)),  # window
    *(("24506A", box(x, y, x + 34, y + 56)) for x in (89, 133) for y in (84, 151)),
    ("D99464", [(74, 36), (182, 36), (192, 72), (64, 72)]),  # flower box
    *(("E2545A", [(x, 60), (x + 19, 79), (x, 98), (x - 19, 79)]) for x in (90, 128, 166)),
]
SELECT = [
    *(("FF9E1F", box(x, y, x + 44, y + 12)) for x in (28, 106, 184) for y in (28, 216)),  # dashes
    *(("FF9E1F", box(x, y, x + 12, y + 44)) for x in (28, 216) for y in (28, 106, 184)),
    ("F4EDDF", box(80, 62, 176, 136)),  # house
    ("E2545A", [(62, 136), (194, 136), (128, 198)]),
    ("24506A", box(114, 62, 142, 112)),
]
LAND = [
    ("9C9692", [(104, 52), (232, 52), (168, 190)]),  # mountain
    ("F4EDDF", [(149, 149), (168, 134), (187, 149), (168, 190)]),
    ("86B25C", [(24, 52), (170, 52), (138, 104), (114, 124), (80, 124), (56, 104)]),  # hill
    ("D99464", box(24, 32, 232, 52)),
    ("FF9E1F", box(72, 140, 92, 190)),  # arrow
    ("FF9E1F", [(50, 186), (114, 186), (82, 228)]),
]
PATHS = [
    ("55C2BC", [(24, 150), (232, 62), (232, 106), (24, 194)]),  # river
    ("D99464", [(40, 28), (104, 28), (160, 128), (104, 128)]),  # road
    ("D99464", [(104, 128), (160, 128), (176, 228), (132, 228)]),
    *(("F4EDDF", box(x - 17, y - 17, x + 17, y + 17)) for x, y in ((80, 46), (152, 210))),  # points
    ("FF9E1F", box(110, 106, 154, 150)),
]
# By the tool's folder.
ICONS = {"building": BUILD, "details": DETAIL, "select": SELECT, "land": LAND, "paths": PATHS}


def main() -> None:
    for folder, parts in ICONS.items():
        corners, colors = bytearray(), bytearray()
        for color, polygon in parts:
            for index in range(2, len(polygon)):
                corners += bytes([*polygon[0], *polygon[index - 1], *polygon[index]])
                colors += bytes.fromhex(f"{color}FF") * 3
        (OPERATORS / folder / "icon.dat").write_bytes(HEADER + corners + colors)


if __name__ == "__main__":
    main()
