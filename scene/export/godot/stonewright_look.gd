# What glTF cannot say about Stonewright's materials. The import script calls `apply`; call it
# yourself on a level that you read with GLTFDocument while the game runs.
# Stonewright writes this file again at every export.
@tool
extends RefCounted

const WATER := preload("stonewright_water.gdshader")


static func apply(level: Node) -> void:
	var waters := {}
	for node: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count() if node.mesh else 0:
			var material := node.mesh.surface_get_material(surface) as BaseMaterial3D
			if material == null:
				continue
			if material.resource_name.ends_with("-vcol"):
				material.vertex_color_use_as_albedo = true
				material.vertex_color_is_srgb = true
			match material.get_meta("extras", {}).get("stonewright"):
				"matte":
					material.metallic_specular = 0.0
					material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
				"water":
					node.mesh.surface_set_material(surface, waters.get_or_add(material, _water(material)))
					node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


static func _water(plain: BaseMaterial3D) -> ShaderMaterial:
	var water := ShaderMaterial.new()
	water.resource_name = plain.resource_name
	water.shader = WATER
	water.set_shader_parameter("color", plain.albedo_color)
	water.set_shader_parameter("ripples", plain.normal_texture)
	return water
