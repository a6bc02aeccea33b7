# The draw calls of a frame from each of some places, and optionally a picture.
extends "question.gd"


func answer(question: Variant) -> Variant:
	add_scene(question["scene"])
	if root.find_children("*", "DirectionalLight3D", true, false).is_empty():
		var sun := DirectionalLight3D.new()
		sun.rotation_degrees = Vector3(-50, -40, 0)
		sun.shadow_enabled = true
		root.add_child(sun)
	root.size = Vector2i(question["size"][0], question["size"][1])
	var camera := Camera3D.new()
	root.add_child(camera)
	camera.make_current()
	var found := []
	for view: Array in question["views"]:
		camera.look_at_from_position(from_blender(view[0]), from_blender(view[1]))
		for frame in 2:
			await RenderingServer.frame_post_draw
		var counts := {}
		for kind in [Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_TYPE_SHADOW]:
			counts[kind] = root.get_render_info(kind, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
		found.append(
			{
				"calls": Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME),
				"triangles": Performance.get_monitor(Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME),
				"passes": counts,
			}
		)
		root.get_texture().get_image().save_png("res://view %d.png" % found.size())
	return found
