extends Node3D
## Puts the walker at the level's spawn point, and back there if it falls out of the world.

const LONGEST_FALL := 15.0  # meters below the level
const FLOOR_SIZE := 2000.0
const WATER := preload("level/stonewright_water.gdshader")

var _spawn: Transform3D
var _bounds: AABB

@onready var _level: Node3D = $Level
@onready var _walker: CharacterBody3D = $Walker


func _ready() -> void:
	_bounds = _level_bounds()
	var marker := _spawn_marker()
	var place := marker.global_position if marker else _in_front()
	var ground := _ground_under(place)
	if ground.is_empty() or not marker:
		_add_floor()
	place.y = ground.position.y if ground else _bounds.position.y
	_spawn = Transform3D(Basis(Vector3.UP, marker.global_rotation.y if marker else 0.0), place)
	_walker.waters.assign(_level.find_children("*", "MeshInstance3D").filter(_is_water))
	respawn()


func _physics_process(_delta: float) -> void:
	if _walker.global_position.y < _bounds.position.y - LONGEST_FALL:
		respawn()


func respawn() -> void:
	_walker.global_transform = _spawn
	_walker.velocity = Vector3.ZERO


func _spawn_marker() -> Node3D:
	for node: Node3D in _level.find_children("*", "Node3D"):
		var extras: Dictionary = node.get_meta("extras", {})
		if str(extras.get("stonewright")) == "spawn":
			return node
	return null


func _is_water(node: MeshInstance3D) -> bool:
	var is_plain := node.mesh and node.mesh.get_surface_count() == 1
	var material := node.get_active_material(0) as ShaderMaterial if is_plain else null
	return material != null and material.shader == WATER


func _level_bounds() -> AABB:
	var bounds := AABB()
	for mesh: MeshInstance3D in _level.find_children("*", "MeshInstance3D"):
		var box := mesh.global_transform * mesh.get_aabb()
		bounds = bounds.merge(box) if bounds.has_surface() else box
	return bounds


## A point as high as the level: over its front if it is wide, and before it if it is tall.
func _in_front() -> Vector3:
	var middle := _bounds.get_center()
	var distance := maxf(0.4 * _bounds.size.z, 1.5 * _bounds.size.y + 2)
	return Vector3(middle.x, _bounds.end.y, middle.z + distance)


func _ground_under(point: Vector3) -> Dictionary:
	var below := Vector3(point.x, _bounds.position.y - 1, point.z)
	var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP, below)
	ray.exclude = [_walker.get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(ray)


## Lays a plain floor under a level that may have no ground, such as a lone statue.
func _add_floor() -> void:
	var slab := CSGBox3D.new()
	slab.name = "Floor"
	slab.size = Vector3(FLOOR_SIZE, 1, FLOOR_SIZE)
	slab.position = _bounds.get_center()
	slab.position.y = _bounds.position.y - 0.51
	slab.use_collision = true
	add_child(slab)
