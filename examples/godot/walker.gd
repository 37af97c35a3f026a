## Walks with W, A, S and D or the arrows, runs with Shift, and looks around by dragging.
extends CharacterBody3D

const WALK_M_S: float = 4.0
const RUN_M_S: float = 12.0
const RADIANS_A_PIXEL: float = 0.004

@export var terrain: Node3D

@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	# Your own terrain may be smaller than the island, or stand elsewhere. Its position is that of its first corner.
	position += terrain.position
	while is_nan(terrain.height_at(position)) and position.distance_to(terrain.position) > 1:
		position = position.lerp(terrain.position, 0.5)
	position.y = terrain.height_at(position)
	# Else the first frames would show coarse ground.
	terrain.load_now()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask != 0:
		rotate_y(-motion.relative.x * RADIANS_A_PIXEL)
		_camera.rotation.x = clampf(_camera.rotation.x - motion.relative.y * RADIANS_A_PIXEL, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var keys: Vector2 = Input.get_vector("left", "right", "forward", "back")
	var wished: Vector3 = basis * Vector3(keys.x, 0, keys.y) * (RUN_M_S if Input.is_action_pressed("run") else WALK_M_S)
	velocity = _along_rim(wished) + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()
	# Only a bake with [actors] bends its grass.
	if terrain.has_method("set_actors"):
		terrain.set_actors([position])


## As much of a velocity as stays on the map, so that the walker slides along its rim and those of holes.
func _along_rim(wished: Vector3) -> Vector3:
	for part: Vector3 in [wished, Vector3(wished.x, 0, 0), Vector3(0, 0, wished.z)]:
		if not is_nan(terrain.height_at(position + part.normalized())):
			return part
	return Vector3.ZERO


func set_walking(walking: bool) -> void:
	if walking:
		Input.action_press("forward")
	else:
		Input.action_release("forward")
