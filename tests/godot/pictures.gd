# Saves a picture of some scenes from each view, and answers with each one's draw calls.
extends "question.gd"


func answer(question: Variant) -> Variant:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(question.size[0], question.size[1])
	viewport.msaa_3d = Viewport.MSAA_4X if question.get("is_smooth") else Viewport.MSAA_DISABLED
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(viewport)
	var camera := Camera3D.new()
	camera.keep_aspect = Camera3D.KEEP_WIDTH
	camera.far = 8000.0
	viewport.add_child(camera)
	var calls := {}
	for path: String in question.scenes:
		viewport.add_child(load(path).instantiate())
	for view: Dictionary in question.views:
		camera.look_at_from_position(from_blender(view.eye), from_blender(view.target))
		camera.near = view.get("near", 0.1)
		camera.fov = rad_to_deg(2.0 * atan(18.0 / view.lens))
		for frame in 3 if calls.is_empty() else 1:
			await RenderingServer.frame_post_draw
		viewport.get_texture().get_image().save_png(view.path)
		calls[view.path] = Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
	return calls
