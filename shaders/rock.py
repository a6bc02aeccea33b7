"""The pattern of the ground's rock: the beds of `geometry.terrain.strata`, cracked and worn."""

from ..geometry.terrain import strata as beds
from .nodes import Socket, Tree

SLATE, OCHRE = (0.66, 0.72, 0.88, 1.0), (1.36, 1.24, 1.04, 1.0)  # multipliers of the rock's color
WOBBLE, FAULT = 1.1, 1.2  # meters by which the beds are moved by noise, and from rib to rib
SEAM, UNDERCUT = 0.62, 0.88  # the shades of the gap between two beds, and of a bed's foot
JOINTS = 0.17  # the upright cracks in each meter
_FACETS, _BULGE = 0.35, 0.3  # how far the normal turns between joints, and over a bed's height
_FLAKES = 0.14  # and from flake to flake


def strata(tree: Tree, place: Socket) -> dict[str, Socket]:
    """A multiplier for the rock's color, and a vector that tilts its normal."""
    noise = tree.add("ShaderNodeTexNoise", Vector=place * (0.16, 0.16, 0.4), Scale=1, Detail=2.5)
    wobble, wear, _ = (noise["Color"] - 0.5).xyz()
    plan = place * (JOINTS, JOINTS, 0) + tree.vector(wear * 0.12, wobble * 0.12)
    rib = _cells(tree, plan * 0.45)
    level = place.xyz()[2] + wobble * WOBBLE + rib.xyz()[2] * FAULT
    for x, y, height in beds.FOLDS:
        level += tree.math("SINE", tree.math("DOT_PRODUCT", place, (x, y, 0))) * height
    tone, foot, thickness = _bed(tree, tree.math("FRACT", level / beds.PERIOD)).xyz()
    above = tree.math("FLOORED_MODULO", level, beds.PERIOD) - foot * beds.PERIOD
    share = above / (thickness * beds.PERIOD)

    slab = _cells(tree, plan + foot * 37)
    flat = tree.vector(*(place * 0.5).xyz()[:2], level * 2.2)
    flakes = tree.add("ShaderNodeTexVoronoi", Vector=flat, Scale=1)["Color"] - 0.5

    shade = tree.smoothstep(above + wear * 0.6 + slab.xyz()[0] * 0.3, 0.04, 0.1, SEAM, 1)
    shade *= tree.smoothstep(share, 0, 0.6, UNDERCUT, 1.04) * (flakes.xyz()[0] * 0.14 + 1)
    stone = tree.mix(tone + slab.xyz()[2] * 0.3 + wear * 0.4, SLATE, OCHRE)
    tilt = (slab * 0.6 + rib) * (_FACETS, _FACETS, 0) + tree.vector(0, 0, (share - 0.9) * _BULGE)
    return {"Tint": stone * shade, "Tilt": tilt + flakes * _FLAKES}


def _cells(tree: Tree, plan: Socket) -> Socket:
    """Three numbers about zero for each upright column of rock."""
    cells = tree.add("ShaderNodeTexVoronoi", Vector=plan, Scale=1, voronoi_dimensions="2D")
    return cells["Color"] - 0.5


def _bed(tree: Tree, share: Socket) -> Socket:
    """The tone, the foot and the thickness of the bed at a share of the period, as such shares."""
    node = tree.add("ShaderNodeValToRGB", {0: share})
    ramp = node.node.color_ramp
    ramp.interpolation = "CONSTANT"
    ramp.elements.remove(ramp.elements[1])
    for tone, top, thickness in zip(beds.TONES, beds.TOPS, beds.THICKNESSES, strict=True):
        foot = (top - thickness) / beds.PERIOD
        stop = ramp.elements.new(foot) if foot else ramp.elements[0]
        stop.color = tone, foot, thickness / beds.PERIOD, 1
    return node.out
