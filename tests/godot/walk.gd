# Sends the project's own walker along routes, all at once, by holding its forward key.
# Asked: "routes" of points, and "seconds". If "newels" of spirals are listed, a route is only
# its two ends, and Godot finds a way that keeps off those.
# Answers for each whether it "arrived", its "trace", and the most air that it had under it, "fall".
extends "question.gd"

const NEAR := 0.1  # meters in plan from a point at which the walker turns to the next
const THERE := 0.35  # from the last
const DEEP := 10.0
const NEWEL := 0.6  # meters from a spiral's middle, within which it is too steep


class Walk:
	var walker: CharacterBody3D
	var ahead: Array
	var trace := []
	var fall := 0.0

	func step() -> void:
		var feet := walker.global_position
		if not walker.is_on_floor():
			var ray := PhysicsRayQueryParameters3D.create(feet + Vector3.UP, feet - DEEP * Vector3.UP)
			var below := walker.get_world_3d().direct_space_state.intersect_ray(ray)
			fall = maxf(fall, feet.y - below.position.y if below else DEEP)
		while ahead and is_at(ahead[0], NEAR if ahead.size() > 1 else THERE):
			ahead.pop_front()
		if ahead:
			walker.rotation.y = atan2(feet.x - ahead[0].x, feet.z - ahead[0].z)
		else:
			walker.set_physics_process(false)

	func is_at(point: Vector3, reach: float) -> bool:
		return ((point - walker.global_position) * Vector3(1, 0, 1)).length() < reach


func answer(question: Variant) -> Variant:
	var level := add_scene("res://level/level.glb")
	await physics_frame
	var walks: Array[Walk] = []
	for route: Array in question["routes"]:
		var points := route.map(from_blender)
		if question.has("newels"):
			points = await way_between(level, points[0], points[1], question["newels"])
		walks.append(walk_along(points))
	Input.action_press("move_forward")
	for frame in int(60 * question["seconds"]):
		var going := walks.filter(func(walk: Walk) -> bool: return not walk.ahead.is_empty())
		if not going:
			break
		for walk: Walk in going:
			walk.step()
			if frame % 6 == 0 or not walk.ahead:
				walk.trace.append(to_blender(walk.walker.global_position))
		await physics_frame
	return walks.map(
		func(walk: Walk) -> Dictionary:
			return {"arrived": walk.ahead.is_empty(), "trace": walk.trace, "fall": walk.fall}
	)


func walk_along(points: Array) -> Walk:
	var walk := Walk.new()
	walk.walker = load("res://walker.tscn").instantiate()
	walk.walker.collision_layer = 0  # Walkers pass through each other.
	walk.walker.position = points[0] + Vector3(0.01, 0.1, 0.02)  # A ray can miss at a vertex.
	walk.ahead = points.slice(1)
	root.add_child(walk.walker)
	return walk


# The way that Godot's navigation finds on the level's static bodies.
func way_between(level: Node, start: Vector3, end: Vector3, newels: Array) -> Array:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.agent_height = 1.8
	mesh.agent_radius = 0.3
	mesh.agent_max_climb = 0.3
	mesh.cell_size = 0.15
	mesh.cell_height = 0.1
	mesh.filter_baking_aabb = AABB(start, Vector3.ZERO).expand(end).grow(30)
	var source := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(mesh, source, level)
	for newel: Vector3 in newels.map(from_blender):
		var plan := [Vector3.RIGHT, Vector3.BACK, Vector3.LEFT, Vector3.FORWARD]
		var outline := plan.map(func(way: Vector3) -> Vector3: return newel + NEWEL * way)
		source.add_projected_obstruction(outline, newel.y - DEEP, 2 * DEEP, false)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var map := root.get_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(map, mesh.cell_size)
	NavigationServer3D.map_set_cell_height(map, mesh.cell_height)
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(map, 0.01)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = mesh
	root.add_child(region)
	var query := NavigationPathQueryParameters3D.new()
	query.map = map
	query.start_position = start
	query.target_position = end
	query.path_search_max_polygons = 0
	var found := NavigationPathQueryResult3D.new()
	for _attempt in 1000:  # The map is built in the background.
		await physics_frame
		OS.delay_msec(10)
		if NavigationServer3D.map_get_iteration_id(map) and not found.path:
			NavigationServer3D.query_path(query, found)
		if found.path:
			break
	return [start] + Array(found.path)
