# The base of the tests' scripts, which override `answer`. It may await.
extends SceneTree


func _initialize() -> void:
	await process_frame
	var question: Variant = JSON.parse_string(FileAccess.get_file_as_string("res://question.txt"))
	@warning_ignore("redundant_await")
	var found: Variant = await answer(question)
	var file := FileAccess.open("res://answer.txt", FileAccess.WRITE)
	file.store_string(JSON.stringify(found))
	file.close()
	quit()


func answer(_question: Variant) -> Variant:
	return null


func add_scene(path: String) -> Node:
	var scene: Node = load(path).instantiate()
	root.add_child(scene)
	return scene


# Tests speak in Blender's axes.
func from_blender(point: Array) -> Vector3:
	return Vector3(point[0], point[2], -point[1])


func to_blender(point: Vector3) -> Array:
	return [point.x, -point.z, point.y]
