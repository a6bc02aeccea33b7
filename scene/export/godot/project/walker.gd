extends CharacterBody3D
## A first-person walker, whose origin is at its feet. Its keys are in the project's Input Map.

@export var walk_speed := 4.0  ## Meters a second.
@export var run_speed := 8.0
@export var jump_height := 0.7  ## Meters. A parapet is 1.2 m high.
@export var step_height := 0.35
@export var wading_depth := 1.3
@export var push_force := 8000.0  ## Newtons, on rigid bodies.
@export var mouse_speed := 0.0025  ## Radians for each pixel.

const STEP_DEPTH := 0.3  # the capsule's radius
const CAMERA_EASING := 14.0
const SLOWING_DEPTH := 0.6  # the last meters of the wading depth, in which the walker slows down
const DEEPEST := 1000.0

var waters: Array[MeshInstance3D] = []  ## The main scene fills it.
var _dry_place := Vector3.INF

@onready var _camera: Camera3D = $Camera
@onready var _eye := _camera.position


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := (event as InputEventMouseMotion).screen_relative * mouse_speed
		rotate_y(-turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector("move_left", "move_right", "move_forward", "move_back")
	var speed := run_speed if Input.is_action_pressed("run") else walk_speed
	var wanted := global_basis * Vector3(keys.x, 0, keys.y) * speed
	var depth := _depth_at(global_position)
	if depth > 0:
		wanted *= _wading_share(wanted.normalized(), depth)
	velocity = Vector3(wanted.x, velocity.y, wanted.z)
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed("jump"):
		velocity.y = sqrt(2 * get_gravity().length() * jump_height)

	var is_walking := is_on_floor() and velocity.y <= 0 and not wanted.is_zero_approx()
	move_and_slide()
	_push_bodies(wanted, delta)
	if is_walking and is_on_wall():
		_climb_step(wanted.normalized() * STEP_DEPTH)
	_camera.position = _eye.lerp(_camera.position, exp(-CAMERA_EASING * delta))
	_leave_deep_water()


## The meters of water above a point.
func _depth_at(point: Vector3) -> float:
	for water in waters:
		var ends := [water.to_local(point), water.to_local(point + Vector3.UP * DEEPEST)]
		var hit := water.mesh.generate_triangle_mesh().intersect_segment(ends[0], ends[1])
		if hit:
			return water.to_global(hit.position).y - point.y
	return 0.0


## The share of its speed that the walker keeps, which falls to 0 on a way into deep water.
func _wading_share(way: Vector3, depth: float) -> float:
	var ahead := global_position + way * 2 * STEP_DEPTH
	var reach := Vector3.UP * 2 * wading_depth
	var ray := PhysicsRayQueryParameters3D.create(ahead + reach, ahead - reach)
	var bed: Vector3 = get_world_3d().direct_space_state.intersect_ray(ray).get("position", ray.to)
	var depth_ahead := _depth_at(bed)
	var least := 0.5 if depth_ahead < depth + 0.01 else 0.0
	return clampf((wading_depth - depth_ahead) / SLOWING_DEPTH, least, 1.0)


## Returns to the last dry place, before the camera goes under.
func _leave_deep_water() -> void:
	var depth := _depth_at(global_position)
	if depth == 0 and is_on_floor() and get_floor_angle() < floor_max_angle / 2:
		_dry_place = global_position
	elif depth > _eye.y - _camera.near and _dry_place.is_finite():
		global_position = _dry_place
		velocity = Vector3.ZERO


## Moves up, ahead and down again, if that is free and ends on a higher floor.
func _climb_step(ahead: Vector3) -> void:
	var up := Vector3.UP * step_height
	var raised := global_transform.translated(up)
	if test_move(global_transform, up) or test_move(raised, ahead):
		return
	var landing := KinematicCollision3D.new()
	if not test_move(raised.translated(ahead), -up, landing):
		return
	var rise := up + landing.get_travel()
	var is_low := landing.get_position().y - global_position.y <= step_height
	if rise.y > 0.02 and is_low and landing.get_angle() <= floor_max_angle:
		global_position += ahead + rise
		_camera.global_position -= ahead + rise  # It follows smoothly.


## Pushes the rigid bodies in the way, until they are as fast as the walker.
func _push_bodies(wanted: Vector3, delta: float) -> void:
	var way := wanted.normalized()
	var pushed: Array[RigidBody3D] = []
	for index in get_slide_collision_count():
		var contact := get_slide_collision(index)
		var body := contact.get_collider() as RigidBody3D
		if body and body not in pushed and contact.get_normal().dot(way) < -0.3:
			var lag := maxf((wanted - body.linear_velocity).dot(way), 0)
			body.apply_central_impulse(way * minf(lag * body.mass, push_force * delta))
			pushed.append(body)
