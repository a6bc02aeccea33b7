# What glTF cannot say about Stonewright's materials. The import script calls `apply`; call it
# yourself on a level that you read with GLTFDocument while the game runs.
# Stonewright writes this file again at every export.
@tool
extends RefCounted

const WATER := preload("stonewright_water.gdshader")


static func apply(level: Node) -> void:
	for node: MeshInstance3D in level.find_children("*", "MeshInstance3D", true, false):
		for surface in node.mesh.get_surface_count() if node.mesh else 0:
			var material := node.mesh.surface_get_material(surface) as BaseMaterial3D
			if material == null:
				continue
			if material.resource_name.ends_with("-vcol"):
				material.vertex_color_use_as_albedo = true
				material.vertex_color_is_srgb = true
			if material.emission_energy_multiplier > 1:  # Compatibility would multiply it in sRGB.
				var light := material.emission.srgb_to_linear() * material.emission_energy_multiplier
				material.emission = Color(light.linear_to_srgb(), 1)
				material.emission_energy_multiplier = 1
			match material.get_meta("extras", {}).get("stonewright"):
				"matte":
					material.metallic_specular = 0.0
					material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
				"water":
					node.mesh.surface_set_material(surface, _water(material, node.mesh.get_aabb()))
					node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
					continue
			if material.cull_mode == BaseMaterial3D.CULL_DISABLED and _is_mirrored(node):
				node.set_surface_override_material(surface, _in_two_passes(material))


static func _is_mirrored(node: Node) -> bool:
	return node is Node3D and (node.basis.determinant() < 0) != _is_mirrored(node.get_parent())


# Godot lights a mirrored, two-sided face from behind. Here each side has its own pass.
static func _in_two_passes(material: BaseMaterial3D) -> BaseMaterial3D:
	var front: BaseMaterial3D = material.duplicate()
	var back: BaseMaterial3D = material.duplicate()
	front.cull_mode = BaseMaterial3D.CULL_BACK
	back.cull_mode = BaseMaterial3D.CULL_FRONT
	front.next_pass = back
	return front


static func _water(plain: BaseMaterial3D, bounds: AABB) -> ShaderMaterial:
	var water := ShaderMaterial.new()
	water.resource_name = plain.resource_name
	water.shader = WATER
	water.set_shader_parameter("color", plain.albedo_color)
	water.set_shader_parameter("ripples", plain.normal_texture)
	if bounds.size.y < 0.002 * bounds.size.x:  # A pool's rim sinks by a hair.
		water.set_shader_parameter("rim", Vector2(bounds.position.y, bounds.end.y))
	return water
