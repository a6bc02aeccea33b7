# Godot runs this on a Stonewright level after importing it, for what glTF cannot say.
# Stonewright writes this file again at every export.
@tool
extends EditorScenePostImport


func _post_import(scene: Node) -> Object:
	preload("stonewright_look.gd").apply(scene)
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		if extras_of(node).has("lightmap_size"):
			prepare_lightmap(node)
	preload("stonewright_tiles.gd").apply(
		scene,
		nodes_of_kind(scene, "tile"),
		nodes_of_kind(scene, "far"),
		nodes_of_kind(scene, "copies")
	)
	for body in nodes_of_kind(scene, "body"):
		if extras_of(body)["asleep"]:
			body.set_script(preload("stonewright_sleeper.gd"))
	for collider in nodes_of_kind(scene, "collision"):
		if extras_of(collider).get("moves"):
			let_push(collider)
	var characters := nodes_of_kind(scene, "character") + nodes_of_kind(scene, "boss")
	preload("stonewright_clips.gd").apply(scene, characters)
	return scene


# What moves is left out of a bake, and so is a far version, which would shade its own tile.
func prepare_lightmap(node: MeshInstance3D) -> void:
	node.mesh.lightmap_size_hint = Vector2i.ONE * int(extras_of(node)["lightmap_size"])
	var above: Node = node
	while above:
		if extras_of(above).get("stonewright") in ["far", "body", "character", "boss"]:
			node.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
		above = above.get_parent()


# A static body that is moved passes through rigid bodies, and an animatable one pushes them.
func let_push(collider: StaticBody3D) -> void:
	var pusher := AnimatableBody3D.new()
	pusher.sync_to_physics = false  # with which it would not follow its parent
	pusher.name = collider.name
	pusher.transform = collider.transform
	pusher.set_meta("extras", extras_of(collider))
	collider.replace_by(pusher)
	collider.free()


# The nodes whose extras say that they are of a kind, such as "tile".
func nodes_of_kind(scene: Node, kind: String) -> Array[Node]:
	return scene.find_children("*").filter(
		func(node: Node) -> bool: return extras_of(node).get("stonewright") == kind
	)


func extras_of(thing: Object) -> Dictionary:
	return thing.get_meta("extras", {})
