"""Harbor: bright houses under tiled gables, on stone quays."""

from ...town.generator import GeneratorSettings, Landmark
from ...town.style import Rule, Style
from ...town.survey import STAIRS
from .families import FAMILIES
from .measures import MEASURES
from .patches import label_patches
from .patterns import PATTERNS
from .props import PROPS
from .rules import (
    bridges,
    doors,
    gardens,
    halls,
    openings,
    parapets,
    ramparts,
    retaining,
    rock,
    roofs,
    rooftops,
    stairs,
    stilts,
    streets,
    trim,
    walls,
    waterside,
)
from .site import LIGHTHOUSE_STOREYS, RED, WHITE, HarborSite
from .trims import TRIMS, railing_collider

HARBOR = Style(
    measures=MEASURES,
    patterns=PATTERNS,
    trims=TRIMS,
    props=PROPS,
    plants=("grass", "flower"),
    families=FAMILIES,
    doors=dict.fromkeys((*FAMILIES["Doors"].names, "porch"), 0.04) | {"portal": 0.17},
    recess="recess",
    site=HarborSite,
    shape_rules=(
        Rule(walls.square_gable_ends, "GABLES"),
        Rule(walls.taper_towers, "TAPER"),
        Rule(ramparts.tuck_in_towers),
        Rule(rock.lean_rock),
        Rule(walls.soften_corners, "SOFT_CORNERS"),
        Rule(walls.widen_beaches, "BEACHES"),
        Rule(roofs.pitch_wide_roofs, "ROOFS"),
        Rule(roofs.sink_gutters, "ROOFS"),
        Rule(roofs.part_chosen_ridges, "GABLES"),
        Rule(roofs.raise_cones, "ROOFS"),
        Rule(roofs.flatten_terraces),
        Rule(roofs.raise_gables, "GABLES"),
        Rule(halls.steepen_roofs, "ROOFS"),
        Rule(rock.roughen_tops),
    ),
    prop_rules=(
        Rule(stairs.place_stairs),
        Rule(bridges.place_bridges),
        Rule(parapets.place_parapets, "TRIM"),
        Rule(doors.place_doors, "OPENINGS"),
        Rule(openings.place_openings, "OPENINGS"),
        Rule(halls.place_halls),
        Rule(ramparts.place_ramparts),
        Rule(rock.place_rock),
        Rule(retaining.place_retaining, "TRIM"),
        Rule(retaining.place_culverts, "TRIM"),
        Rule(gardens.place_borders, "TRIM"),
        Rule(retaining.place_lamps, "LIFE"),
        Rule(stilts.place_piers, "STILTS"),
        Rule(stilts.place_stilts, "STILTS"),
        Rule(rooftops.place_rooftops, "LIFE"),
        Rule(streets.place_streets, "LIFE"),
        Rule(waterside.place_waterside, "LIFE"),
    ),
    trim_colliders={"railing": railing_collider},
    choose_trims=trim.choose_trims,
    label_patches=label_patches,
    switches={
        "GABLES": "Square off the end of each row under a gable",
        "ROOFS": "Raise wide roofs, cones and spires, and sink gutters against walls",
        "SOFT_CORNERS": "Round the corners of walls",
        "TAPER": "Narrow lone towers as they rise",
        "TERRACES": "Flatten some small roofs into terraces and footbridges",
        "GARDENS": "Plant enclosed courtyards",
        "TRIM": "Add eaves, flashing, coping, railings, parapets, cornices and arch stones",
        "BEACHES": "Lay sand and foam round quays",
        "OPENINGS": "Add windows, doors and balconies",
        "STILTS": "Prop up cells that hang in the air",
        "LIFE": "Add chimneys, trees, lamps, laundry, boats and lighthouses",
        STAIRS: "Join streets, terraces and wall-walks by stairs",
    },
    generator=GeneratorSettings(
        # A warm, a pale and a cool quarter. Kindred colors look calm.
        quarters=(
            (3, 4, 3.5, 0, 0, 0, 0, 3, 1.5, 1.5),
            (0.7, 0.5, 1, 0.3, 0, 0.5, 0, 1, 5, 5),
            (0, 0, 1, 2, 3.5, 4, 2, 0, 1, 3),
        ),
        tower_color=WHITE,
        on_piers=Landmark(LIGHTHOUSE_STOREYS, RED, land=900),  # a lighthouse
        on_the_shore=Landmark(3, WHITE, land=260),  # a windmill
    ),
)
