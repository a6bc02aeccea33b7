# Makes a Stonewright level take few draw calls. The import script calls `apply`.
# Stonewright writes this file again at every export.
@tool
extends RefCounted

const REGION_SIZE := 128.0  # meters, rounded to whole tiles
const MARGIN := 0.05  # of a distance, within which what shows stays


static func apply(scene: Node, tiles: Array[Node], fars: Array[Node], copies: Array[Node]) -> void:
	for group in tiles + copies:
		_instance_copies(group, scene)
	var simplest := {}  # for each tile, the node that shows it from afar
	var tile_at := {}
	for tile in tiles:
		tile_at[_place_of(tile)] = tile
		if tile is MeshInstance3D:
			simplest[tile] = tile
	for far: MeshInstance3D in fars:
		var tile: Node3D = tile_at[_place_of(far)]
		simplest[tile] = far
		far.visible = true
		_stand_in(far, [tile], _extras(tile)["distance"])
		if _extras(tile)["part"] == "forest":
			_cast_shadows_by(far.mesh, tile, tile.get_children(), scene)
		elif _can_share_a_shadow(tile):
			_cast_shadows_by(_joined([tile.mesh.shadow_mesh]), tile, [tile], scene)
	_add_regions(simplest, scene)


# What a tile and its far version have in common. Their names will not do, as Godot changes some.
static func _place_of(node: Node) -> Array:
	return [node.get_parent(), _extras(node)["part"], _extras(node)["tile"]]


# Children that share a mesh become one MultiMesh.
static func _instance_copies(group: Node, scene: Node) -> void:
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
		_add(node, group, scene)


# Not a tile that may get a light map, nor one with a material that is seen through or from behind.
static func _can_share_a_shadow(tile: MeshInstance3D) -> bool:
	for index in tile.mesh.get_surface_count():
		var material := tile.mesh.surface_get_material(index) as BaseMaterial3D
		if material == null or material.transparency or material.cull_mode:
			return false
	return tile.mesh.shadow_mesh != null and not _extras(tile).has("lightmap_size")


# One mesh casts a tile's shadows, in place of a draw call for each material or kind of tree.
static func _cast_shadows_by(mesh: Mesh, tile: Node3D, nodes: Array, scene: Node) -> void:
	for node: GeometryInstance3D in nodes:
		node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var shadows := MeshInstance3D.new()
	shadows.name = "Shadows"
	shadows.mesh = mesh
	shadows.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	shadows.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	_add(shadows, tile, scene)


# A region is one mesh that stands in for a square of tiles, from farther away than their own.
static func _add_regions(simplest: Dictionary, scene: Node) -> void:
	var tiles_of := {}
	for tile: Node in simplest:
		var facts := _extras(tile)
		var side := maxi(roundi(REGION_SIZE / facts["size"]), 1)
		var square := Vector2i((Vector2(facts["tile"][0], facts["tile"][1]) / side).floor())
		tiles_of.get_or_add([tile.get_parent(), square, side], []).append(tile)
	for key: Array in tiles_of:
		var nodes: Array = tiles_of[key].map(func(tile: Node) -> Node: return simplest[tile])
		if nodes.size() > 1:
			var region := MeshInstance3D.new()
			region.name = "%s Region %d %d" % [key[0].name, key[1].x, key[1].y]
			region.mesh = _joined(nodes.map(func(node: Node) -> Mesh: return node.mesh))
			region.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC  # Its light map UVs overlap.
			_add(region, key[0], scene)
			var facts := _extras(tiles_of[key][0])
			_stand_in(region, nodes, facts["distance"] + (key[2] - 1) * facts["size"] / sqrt(2))


# The meshes of tiles, which are all in their parent's space, with a surface for each material.
static func _joined(meshes: Array) -> ArrayMesh:
	var surfaces := {}
	for each: ArrayMesh in meshes:
		for index in each.get_surface_count():
			var key := [each.surface_get_material(index), each.surface_get_format(index)]
			surfaces.get_or_add(key, SurfaceTool.new()).append_from(each, index, Transform3D())
	var mesh := ArrayMesh.new()
	for key: Array in surfaces:
		surfaces[key].set_material(key[0])
		surfaces[key].commit(mesh)
	return mesh


# Some nodes show only while the camera is too near for the one that stands in for them.
static func _stand_in(far: MeshInstance3D, nodes: Array, distance: float) -> void:
	far.visibility_range_begin = distance
	far.visibility_range_begin_margin = MARGIN * distance
	for node: Node3D in nodes:
		node.visibility_parent = node.get_path_to(far)


static func _add(node: Node, parent: Node, scene: Node) -> void:
	parent.add_child(node, true)
	node.owner = scene


static func _extras(node: Node) -> Dictionary:
	return node.get_meta("extras")
