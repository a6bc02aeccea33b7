"""Harbor's bricks, roof tiles and flagstones."""

from ...core.palette import PAVING, Material
from ...core.patterns import Flagstones, Patterns, RunningBond

_BRICKS = RunningBond(
    materials=(Material.WALL, Material.STONE),
    length=0.19,
    height=0.1125,
    shift=0.43,
    variety=0.1,
    bed_width=0.006,
    bed_edge=0.0096,
    bed_shade=0.8,
    head_width=0.0036,
    head_edge=0.006,
    head_shade=0.86,
)

PATTERNS = Patterns(
    bricks=_BRICKS,
    tiles=_BRICKS._replace(
        materials=(Material.ROOF,), length=0.11, height=0.09, variety=0.16, bed_shade=0.58
    ),
    flagstones=Flagstones(
        paints=(PAVING,),
        size=0.135,
        irregularity=0.62,
        variety=0.13,
        joint_width=0.02,
        joint_edge=0.06,
        joint_shade=0.76,
    ),
)
