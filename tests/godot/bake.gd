# Bakes a navigation mesh on the collision of a .glb, and writes its polygons as JSON.
# Arguments: the .glb, the .json, and how far from the origin to bake.
extends SceneTree


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	if document.append_from_file(paths[0], state) != OK:
		quit(1)
		return
	var scene := document.generate_scene(state)
	var source := NavigationMeshSourceGeometryData3D.new()
	add_collision(scene, Transform3D.IDENTITY, source)
	scene.free()

	var mesh := NavigationMesh.new()
	mesh.agent_height = 1.8
	mesh.agent_radius = 0.3
	mesh.agent_max_climb = 0.3
	mesh.agent_max_slope = 45.0
	mesh.cell_size = 0.15
	mesh.cell_height = 0.1
	var reach := Vector3.ONE * float(paths[2])
	mesh.filter_baking_aabb = source.get_bounds().intersection(AABB(-reach, 2 * reach)).grow(1)
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)

	var points := []
	for point in mesh.get_vertices():
		points.append([point.x, -point.z, point.y])
	var polygons := []
	for index in mesh.get_polygon_count():
		polygons.append(Array(mesh.get_polygon(index)))
	var file := FileAccess.open(paths[1], FileAccess.WRITE)
	file.store_string(JSON.stringify({"points": points, "polygons": polygons}))
	file.close()
	quit()


func add_collision(node: Node, parent: Transform3D, source: NavigationMeshSourceGeometryData3D) -> void:
	var place: Transform3D = parent * node.transform if node is Node3D else parent
	if node is MeshInstance3D and node.name.ends_with("-colonly"):
		source.add_mesh(node.mesh, place)
	for child in node.get_children():
		add_collision(child, place, source)
