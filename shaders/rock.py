"""The pattern of the ground's rock."""

from .nodes import Socket, Tree

SLATE, OCHRE = (0.7, 0.74, 0.9, 1.0), (1.3, 1.18, 1.02, 1.0)  # multipliers of the rock's color
_BLOCKS = (0.15, 0.15, 0.03)  # per meter: tall, or a cliff would look paved
_FACETS = 1.2  # how far a block's face is turned from the slope's


def strata(tree: Tree, place: Socket) -> dict[str, Socket]:
    """A multiplier for the rock's color, and a vector that tilts its normal."""
    block = tree.add("ShaderNodeTexVoronoi", Vector=place * _BLOCKS, Scale=1)["Color"] - 0.5
    tone, bedding, _ = block.xyz()
    bed = tree.math("FRACT", place.xyz()[2] * 0.45 + bedding * 3)
    stone = tree.mix(tone + 0.5, SLATE, OCHRE)
    return {"Tint": stone * tree.smoothstep(bed, 0.03, 0.09, 0.82, 1), "Tilt": block * _FACETS}
