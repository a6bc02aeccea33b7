# The class of each node of a scene, by its path.
extends "question.gd"


func answer(path: Variant) -> Variant:
	var scene := add_scene(path)
	var found := {}
	for node in scene.find_children("*"):
		found[str(scene.get_path_to(node))] = node.get_class()
	return found
