# Plays the project's main scene with keys and the mouse, and answers with the state after each move.
# A move may put the walker "at" a place, with a "turn"; it holds "keys" for some "frames".
extends "question.gd"


func answer(moves: Variant) -> Variant:
	var main := add_scene(ProjectSettings.get_setting("application/run/main_scene"))
	var walker: CharacterBody3D = main.get_node("Walker")
	var states := []
	for move: Dictionary in moves:
		if move.has("at"):
			walker.global_position = from_blender(move.at)
			walker.rotation.y = move.get("turn", 0.0)
		if move.has("mouse"):
			var motion := InputEventMouseMotion.new()
			motion.screen_relative = Vector2(move.mouse[0], move.mouse[1])
			Input.parse_input_event(motion)
		hold(move.get("keys", []), true)
		var heights := []
		for frame in move.frames:
			await physics_frame
			heights.append(walker.global_position.y)
		hold(move.get("keys", []), false)
		if move.has("picture"):
			await RenderingServer.frame_post_draw
			root.get_texture().get_image().save_png(move.picture)
		states.append({
			"feet": to_blender(walker.global_position),
			"view": to_blender(-root.get_camera_3d().global_basis.z),
			"stands": walker.is_on_floor(),
			"heights": heights,
			"lights": main.find_children("*", "OmniLight3D", true, false).map(
				func(light: Node3D) -> Array: return to_blender(light.global_position)
			),
			"nodes": main.find_children("*").map(func(node: Node) -> String: return node.name),
		})
	return states


# Keys are named by their places on a US keyboard. Each letter types an X, as on some other layout.
func hold(keys: Array, is_pressed: bool) -> void:
	for key: String in keys:
		var event := InputEventKey.new()
		event.physical_keycode = OS.find_keycode_from_string(key)
		event.keycode = KEY_X if key.length() == 1 else event.physical_keycode
		event.pressed = is_pressed
		Input.parse_input_event(event)
