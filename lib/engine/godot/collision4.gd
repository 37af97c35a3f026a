## Gives static bodies to the ground around whatever moves on it. Each is a square cell of a chunk.
extends Node3D

const Ground := preload("ground.gd")
const Surface := preload("surface.gd")

## Small, so that neither memory nor the time to make one grows with the chunks.
const _LONGEST_CELL_M: float = 34
## Of a chunk that is not needed yet.
const _SORTED_TRIANGLES_A_TICK: int = 1500


## Where a camera or body last was, and the cells around there.
class Visit:
	var place: Vector2
	var reach_m: float
	var cells: Dictionary


var _cells_a_chunk: int = ceili(Ground.CHUNK_SIZE_M / _LONGEST_CELL_M)
var _cell_m: float = Ground.CHUNK_SIZE_M / _cells_a_chunk
var _ground: Ground
## Its keys are the bodies that can move.
var _movers: Dictionary = {}
## By the instance ID of the camera or body.
var _visits: Dictionary = {}
## By cell, like the next.
var _bodies: Dictionary = {}
var _waiting: Dictionary = {}

@onready var _terrain: Node3D = get_parent()


func _init(ground: Ground) -> void:
	name = "Collision"
	_ground = ground


func _enter_tree() -> void:
	# The ground must be there before anything moves.
	process_physics_priority = -1000
	get_tree().node_added.connect(_notice)
	get_tree().node_removed.connect(_forget)
	for body: Node in get_tree().root.find_children("*", "PhysicsBody3D", true, false):
		_notice(body)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_notice)
	get_tree().node_removed.disconnect(_forget)
	_movers.clear()


func _physics_process(_delta: float) -> void:
	_follow()
	# Once more before the physics step, for what the game teleports in this tick.
	_follow.call_deferred()
	# The rest are not needed yet, so they take a tick each.
	if _waiting and _ground.prepare(_waiting.keys()[0] / _cells_a_chunk, _SORTED_TRIANGLES_A_TICK) > 0:
		_add_body(_waiting.keys()[0])


func load_now() -> void:
	_follow()
	for cell: Vector2i in _waiting.keys():
		_add_body(cell)


func _notice(node: Node) -> void:
	if node is CharacterBody3D or node is RigidBody3D or node is PhysicalBone3D:
		_movers[node] = null


func _forget(node: Node) -> void:
	_movers.erase(node)


func _followed() -> Array:
	if _terrain.collision_bodies:
		return _terrain.collision_bodies
	return _movers.keys() + _terrain.cameras + [get_viewport().get_camera_3d()]


func _follow() -> void:
	if not is_inside_tree():
		return
	var reach_m: float = maxf(_terrain.collision_distance, 1)
	var to_terrain: Transform3D = global_transform.affine_inverse()
	var visits: Dictionary = {}
	var has_changed: bool = false
	for node: Variant in _followed():
		if not is_instance_valid(node) or not node.is_inside_tree():
			continue
		var local: Vector3 = to_terrain * node.global_position
		# On the plan, so that there is ground under whatever falls or looks down.
		var place := Vector2(local.x, local.z)
		var visit: Visit = _visits.get(node.get_instance_id())
		if visit == null or visit.reach_m != reach_m or visit.place.distance_to(place) > reach_m / 4:
			visit = _visit(place, reach_m)
			has_changed = true
		visits[node.get_instance_id()] = visit
	has_changed = has_changed or visits.size() != _visits.size()
	_visits = visits
	if has_changed:
		_sort_out()


## It reaches a quarter further, since the visit stands until its owner has moved that far.
func _visit(place: Vector2, reach_m: float) -> Visit:
	var visit := Visit.new()
	visit.place = place
	visit.reach_m = reach_m
	var far_m: float = 1.25 * reach_m
	for chunk: Vector2i in _ground.chunks_in(place.x - far_m, place.y - far_m, place.x + far_m, place.y + far_m):
		for row: int in _cells_a_chunk:
			for column: int in _cells_a_chunk:
				var cell: Vector2i = chunk * _cells_a_chunk + Vector2i(column, row)
				var area: Rect2 = _area_of(cell)
				var distance_m: float = place.distance_to(place.clamp(area.position, area.end))
				if distance_m > far_m or area.position.x >= Ground.SIZE_M.x or area.position.y >= Ground.SIZE_M.y:
					continue
				visit.cells[cell] = null
				if distance_m <= reach_m / 2:
					_add_body(cell)
	return visit


func _sort_out() -> void:
	_waiting.clear()
	for visit: Visit in _visits.values():
		_waiting.merge(visit.cells)
	for cell: Vector2i in _bodies.keys():
		if not _waiting.erase(cell):
			_bodies[cell].queue_free()
			_bodies.erase(cell)


func _area_of(cell: Vector2i) -> Rect2:
	return Rect2(Vector2(cell) * _cell_m, Vector2.ONE * _cell_m)


func _add_body(cell: Vector2i) -> void:
	_waiting.erase(cell)
	if _bodies.has(cell):
		return
	var surface: Surface = _ground.surface_of(cell / _cells_a_chunk)
	if surface == null:
		if not _ground.is_hole(cell / _cells_a_chunk):
			# To the end of the queue.
			_waiting[cell] = null
		return
	var body := StaticBody3D.new()
	body.name = "cell_%d_%d" % [cell.x, cell.y]
	body.position = surface.origin
	var area: Rect2 = _area_of(cell)
	var faces: PackedVector3Array = surface.faces_in(Rect2(area.position - Vector2(body.position.x, body.position.z), area.size))
	if faces:
		var shape := CollisionShape3D.new()
		shape.shape = ConcavePolygonShape3D.new()
		shape.shape.set_faces(faces)
		body.add_child(shape)
//#if SCATTER
	for scatter: Node in _terrain.get_node("Scatter").get_children():
		for shape: CollisionShape3D in scatter.shapes_in(area):
			shape.position -= body.position
			body.add_child(shape)
//#end
	add_child(body)
	_bodies[cell] = body
