"""Everything that a user can point at explains itself."""

import re

import bpy
from stonewright import registry
from stonewright.operators.common.base import Operator
from stonewright.scene.store.schema import SCHEMAS

CLASSES = list(registry._classes(registry._modules()))


def of_kind(kind):
    return [cls for cls in CLASSES if issubclass(cls, kind)]


def rna_of(operator):
    return getattr(bpy.ops.stonewright, operator.bl_idname.partition(".")[2]).get_rna_type()


def shown_properties():
    groups = [cls.bl_rna for cls in (*SCHEMAS, *of_kind(bpy.types.PropertyGroup))]
    for struct in (*groups, *map(rna_of, of_kind(bpy.types.Operator))):
        for prop in struct.properties:
            is_record = struct in groups and prop.name in ("", prop.identifier)  # has no label
            if prop.is_runtime and not (prop.is_hidden or is_record):
                yield f"{struct.identifier}.{prop.identifier}", prop


def test_every_operator_menu_and_tool_has_a_tooltip():
    tools = [tool for module in registry._modules() for tool in getattr(module, "TOOLS", ())]
    tips = {cls: rna_of(cls).description for cls in of_kind(bpy.types.Operator)}
    tips |= {cls: cls.bl_description for cls in of_kind(bpy.types.Menu)}
    tips |= {tool: tool.bl_description for tool in tools}
    assert not [cls.__name__ for cls, tip in tips.items() if not tip or tip.endswith(".")]


def test_every_property_has_a_tooltip():
    properties = dict(shown_properties())
    assert "STONEWRIGHT_OT_town_from_shape.shape" in properties
    assert not [path for path, prop in properties.items() if not prop.description]


def test_every_choice_has_a_tooltip():
    enums = [(path, prop) for path, prop in shown_properties() if prop.type == "ENUM"]
    choices = {f"{path}: {item.name}": item for path, prop in enums for item in prop.enum_items}
    assert choices
    assert not [name for name, item in choices.items() if not item.description]


def test_every_grayed_button_says_why():
    for cls in of_kind(bpy.types.Operator):
        assert cls.poll.__func__ is Operator.poll.__func__, (
            f"{cls.__name__}: define disabled_reason()"
        )


def test_the_sidebar_is_one_tab_in_a_fixed_order():
    panels = of_kind(bpy.types.Panel)
    assert {panel.bl_category for panel in panels} == {"Stonewright"}
    orders = [panel.bl_order for panel in panels if not hasattr(panel, "bl_parent_id")]
    assert len(set(orders)) == len(orders)


def test_tooltips_are_spelled_as_blender_spells():
    tips = [rna_of(cls).description for cls in of_kind(bpy.types.Operator)]
    tips += [f"{prop.name}: {prop.description}" for _, prop in shown_properties()]
    assert not [tip for tip in tips if re.search("olour|entre|grey|metre|bour|storey", tip)]
