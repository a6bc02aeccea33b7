# Hides and detaches a boss's parts in mid-clip, and counts the pixels that show a face's back.
extends "question.gd"

const SIDES := """
shader_type spatial;
render_mode unshaded, cull_disabled;
void fragment() { ALBEDO = FRONT_FACING ? vec3(0, 1, 0) : vec3(1, 0, 0); }
"""

var view := SubViewport.new()
var camera := Camera3D.new()


func answer(question: Variant) -> Variant:
	view.size = Vector2i(96, 96)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.transparent_bg = true
	root.add_child(view)
	view.add_child(camera)
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = question["size"]
	var scene := add_scene(question["scene"])
	var sides := ShaderMaterial.new()
	sides.shader = Shader.new()
	sides.shader.code = SIDES
	var parts := {}
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		node.material_override = sides
		parts[node.get_meta("extras")["part"]] = node
	var player: AnimationPlayer = scene.get_node("AnimationPlayer")
	player.play(question["clip"])
	player.seek(0.5, true)
	player.pause()
	var found := {"whole": await pixels(), "alone": {}}
	for name: String in parts:
		for other: String in parts:
			parts[other].visible = other == name
		found["alone"][name] = await pixels()
	for other: String in parts:
		parts[other].visible = other == question["detach"]
	await RenderingServer.frame_post_draw
	var body := detach(parts[question["detach"]])
	body.freeze = true
	body.get_child(0).material_override = sides
	player.seek(0, true)
	found["detached"] = await pixels()
	body.freeze = false
	for step in 30:
		await physics_frame
	found["fall"] = -body.position.y
	return found


# As in the manual.
func detach(part: MeshInstance3D) -> RigidBody3D:
	var body := RigidBody3D.new()
	var piece := MeshInstance3D.new()
	var collider := CollisionShape3D.new()
	piece.mesh = part.bake_mesh_from_current_skeleton_pose()
	for surface in piece.mesh.get_surface_count():
		piece.set_surface_override_material(surface, part.get_active_material(surface))
	collider.shape = piece.mesh.create_convex_shape()
	body.add_child(piece)
	body.add_child(collider)
	body.transform = part.global_transform
	part.get_tree().root.add_child(body)
	part.hide()
	return body


# The pixels of fronts and of backs, from six sides.
func pixels() -> Dictionary:
	var counts := {"front": 0, "back": 0}
	var middle := Vector3.UP * 0.4 * camera.size
	for side in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK, Vector3.UP, Vector3.DOWN]:
		camera.look_at_from_position(middle + (side + Vector3(0.1, 0.1, 0.2)) * camera.size, middle)
		await process_frame
		await RenderingServer.frame_post_draw
		var colors := view.get_texture().get_image().get_data()
		for pixel in range(0, colors.size(), 4):
			if colors[pixel + 3]:
				counts["back" if colors[pixel] > 127 else "front"] += 1
	return counts
