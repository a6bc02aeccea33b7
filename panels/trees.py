"""The Add menu's Tree entry."""

import bpy

from ..operators.trees import BUILT_IN


class STONEWRIGHT_MT_add_tree(bpy.types.Menu):
    bl_idname = "STONEWRIGHT_MT_add_tree"
    bl_label = "Tree"
    bl_description = "Grow a tree from an L-system"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        for species, name, *_ in BUILT_IN:
            layout.operator("stonewright.add_tree", text=name).species = species
        layout.separator()
        layout.operator("stonewright.add_tree", text="Own Rules", icon="TEXT").species = "TEXT"
        layout.operator_menu_enum("stonewright.new_tree_rules", "species", icon="ADD")
