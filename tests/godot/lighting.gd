# Answers with what each mesh of a scene has for a light map.
extends "question.gd"


func answer(question: Variant) -> Variant:
	var found := {}
	for node: MeshInstance3D in add_scene(question).find_children("*", "MeshInstance3D"):
		var has_uv2 := true
		for surface in node.mesh.get_surface_count():
			has_uv2 = has_uv2 and node.mesh.surface_get_arrays(surface)[Mesh.ARRAY_TEX_UV2] != null
		found[node.name] = {
			"has_uv2": has_uv2,
			"side": node.mesh.lightmap_size_hint.x,
			"is_static": node.gi_mode == GeometryInstance3D.GI_MODE_STATIC,
		}
	return found
