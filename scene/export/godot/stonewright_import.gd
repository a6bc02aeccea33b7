# Godot runs this on a Stonewright level after importing it, for what glTF cannot say.
# Stonewright writes this file again at every export.
@tool
extends EditorScenePostImport


func _post_import(scene: Node) -> Object:
	return scene


# The nodes whose extras say that they are of a kind, such as "tile".
func nodes_of_kind(scene: Node, kind: String) -> Array[Node]:
	return scene.find_children("*").filter(
		func(node: Node) -> bool: return extras_of(node).get("stonewright") == kind
	)


func extras_of(thing: Object) -> Dictionary:
	return thing.get_meta("extras", {})
