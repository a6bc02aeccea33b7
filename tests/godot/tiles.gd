# The level's count of instances, and for each tile the distances of what stands in for it.
extends "question.gd"


func answer(_question: Variant) -> Variant:
	var found := {"instances": 0, "distances": {}}
	for node in add_scene("res://level/level.glb").find_children("*"):
		if node is MultiMeshInstance3D:
			found["instances"] += node.multimesh.instance_count
		if node.get_meta("extras", {}).get("stonewright") == "tile":
			var distances: Array = found["distances"].get_or_add(node.name, [])
			while node.visibility_parent:
				node = node.get_node(node.visibility_parent)
				distances.append(node.visibility_range_begin if node.visible else -1)
	return found
