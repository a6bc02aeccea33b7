extends Node3D
## Lights the lamps that are nearest to the camera, if the sky is that of dusk or night.

@export var color := Color(1.0, 0.72, 0.42)
@export var energy := 1.6
@export var reach := 9.0  ## Meters from a lamp.
@export var farthest := 80.0  ## Meters from the camera.
@export var count := 8  ## The Compatibility renderer allows 8 lights on a mesh.

var _lamps: Array[Node] = []
var _night := 0.0


func _ready() -> void:
	var world := get_world_3d().environment
	var sky := world.sky.sky_material as ShaderMaterial if world and world.sky else null
	if sky and sky.get_shader_parameter("night"):
		_night = sky.get_shader_parameter("night")
		_lamps = get_parent().find_children("*", "Node3D").filter(_is_lamp)
	for index in mini(count, _lamps.size()):
		var light := OmniLight3D.new()
		light.light_color = color
		light.omni_range = reach
		light.omni_attenuation = 0.7
		add_child(light)
	set_process(not _lamps.is_empty())


func _process(_delta: float) -> void:
	var eye := get_viewport().get_camera_3d().global_position
	var nearest: Array[Vector2] = []  # each lamp's distance and index
	for index in _lamps.size():
		if is_instance_valid(_lamps[index]):
			nearest.append(Vector2(eye.distance_to(_lamps[index].global_position), index))
	nearest.sort()
	# A light has faded out by the time that it moves to another lamp.
	var limit := minf(nearest[count].x, farthest) if nearest.size() > count else farthest
	for index in get_child_count():
		var light: OmniLight3D = get_child(index)
		light.visible = index < nearest.size() and nearest[index].x < limit
		if light.visible:
			light.global_position = _lamps[int(nearest[index].y)].global_position
			light.light_energy = energy * _night * smoothstep(limit, 0.7 * limit, nearest[index].x)


func _is_lamp(node: Node) -> bool:
	return str(node.get_meta("extras", {}).get("stonewright")) == "lamp"
