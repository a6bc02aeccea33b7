# Godot runs this on a Stonewright level after importing it, for what glTF cannot say.
# Stonewright writes this file again at every export.
@tool
extends EditorScenePostImport


func _post_import(scene: Node) -> Object:
	preload("stonewright_look.gd").apply(scene)
	for node: MeshInstance3D in scene.find_children("*", "MeshInstance3D"):
		if extras_of(node).has("lightmap_size"):
			node.mesh.lightmap_size_hint = Vector2i.ONE * int(extras_of(node)["lightmap_size"])
	for group in nodes_of_kind(scene, "tile") + nodes_of_kind(scene, "copies"):
		instance_copies(group, scene)
	for far in nodes_of_kind(scene, "far"):
		switch_by_distance(far, scene)
	for body in nodes_of_kind(scene, "body"):
		if extras_of(body)["asleep"]:
			body.set_script(preload("stonewright_sleeper.gd"))
	for collider in nodes_of_kind(scene, "collision"):
		if extras_of(collider).get("moves"):
			let_push(collider)
	var characters := nodes_of_kind(scene, "character") + nodes_of_kind(scene, "boss")
	preload("stonewright_clips.gd").apply(scene, characters)
	return scene


# Children that share a mesh become one MultiMesh, which is one draw call.
func instance_copies(group: Node, scene: Node) -> void:
	var copies_of: Dictionary[Mesh, Array] = {}
	for child in group.get_children():
		if child is MeshInstance3D:
			copies_of.get_or_add(child.mesh, []).append(child)
	for mesh in copies_of:
		var rows := PackedFloat32Array()
		for copy: Node3D in copies_of[mesh]:
			var place := copy.transform
			for axis in 3:
				rows.append_array(
					[place.basis.x[axis], place.basis.y[axis], place.basis.z[axis], place.origin[axis]]
				)
		var node := MultiMeshInstance3D.new()
		node.name = copies_of[mesh][0].name.rsplit(" ", true, 1)[0]
		node.multimesh = MultiMesh.new()
		node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		node.multimesh.mesh = mesh
		node.multimesh.instance_count = copies_of[mesh].size()
		node.multimesh.buffer = rows
		# Last first, which spares the parent from renumbering the others.
		copies_of[mesh].reverse()
		for copy: Node in copies_of[mesh]:
			copy.free()
		group.add_child(node, true)
		node.owner = scene


# A tile shows only while its far version is too near to.
func switch_by_distance(far: MeshInstance3D, scene: Node) -> void:
	var extras := extras_of(far)
	far.visible = true
	far.visibility_range_begin = extras["distance"]
	far.visibility_range_begin_margin = 0.05 * extras["distance"]
	var tile: Node3D = far.get_parent().get_node(extras["of"].validate_node_name())
	tile.visibility_parent = tile.get_path_to(far)
	if extras_of(tile)["part"] == "forest":
		cast_simple_shadows(tile, far.mesh, scene)


# One mesh casts a forest tile's shadows, in place of a draw call for each kind of tree.
func cast_simple_shadows(tile: Node3D, mesh: Mesh, scene: Node) -> void:
	for trees: GeometryInstance3D in tile.get_children():
		trees.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var shadows := MeshInstance3D.new()
	shadows.name = "Shadows"
	shadows.mesh = mesh
	shadows.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	tile.add_child(shadows)
	shadows.owner = scene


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
