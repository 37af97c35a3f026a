## Gathers the instances of one kind of batch for where the cameras stand, over as many frames as that takes. The rules
## are in docs/formats.md. Places are in the terrain's own space.
@tool
extends RefCounted

const ScatterBlock := preload("scatter_block.gd")
const ScatterFiles := preload("scatter_files.gd")

enum Kind { MESHES, SHADOWS, IMPOSTORS }

## The shader fades a level in or out within this share of the distance at which it starts or ends.
const _FADE: float = 0.06
const _ZOOM_STEP: float = 0.03
const _FAR_STEPS_A_BLOCK: float = 16
const _RETRY_MS: int = 1000
## Cards are drawn roughly from the front, so that the GPU can skip what they hide. Each ring is twice as far.
const _RINGS: int = 16

var eyes: PackedVector3Array
var zoom: float
## How far an eye may move before this must be done again.
var step_m: float
## For each level of the meshes, or else one for the cards. They are whole once [method advance] says so.
var buffers: Array[PackedFloat32Array] = []
## Around the feet in each buffer.
var boxes: Array[AABB] = []
## Whether it could read every file that it needed.
var found_all: bool = true

var _kind: Kind
var _files: ScatterFiles
var _reach_m: float
var _thinning_m: float = INF
## The coarsest level whose files it reads.
var _top_level: int = 0
## For each level of the meshes, from and to which distance it shows at a scale of 1.
var _ranges_m := PackedVector2Array()
var _rings: Array[PackedFloat32Array] = []
## The cells still to visit, with their level as y.
var _pending: Array[Vector3i] = []
## Keeps its blocks in memory for the next gather.
var _blocks: Dictionary = {}
var _started_ms: int = Time.get_ticks_msec()


func _init(kind: Kind, files: ScatterFiles, for_eyes: PackedVector3Array, for_zoom: float) -> void:
	var entry: Dictionary = files.entry
	_kind = kind
	_files = files
	eyes = for_eyes
	zoom = for_zoom
	step_m = entry.step_m if kind == Kind.MESHES else entry.block_m / _FAR_STEPS_A_BLOCK
	match kind:
		Kind.MESHES:
			for level: Dictionary in entry.levels:
				var is_drawn: bool = level.to_m > level.from_m
				_ranges_m.append(Vector2((1 - _FADE) * level.from_m, (1 + _FADE) * level.to_m) * zoom if is_drawn else Vector2(INF, 0))
				_reach_m = maxf(_reach_m, _ranges_m[-1].y * entry.scale[1])
		Kind.SHADOWS:
			_reach_m = entry.shadow_m
		Kind.IMPOSTORS:
			_reach_m = INF
			_thinning_m = entry.thinning_m * zoom
			_top_level = int(entry.far_levels)
	_reach_m = minf(_reach_m, entry.distance_m)
	buffers.resize(_ranges_m.size() if kind == Kind.MESHES else 1)
	boxes.resize(buffers.size())
	_rings.resize(_RINGS)
	# One cell over the whole terrain.
	var root := Vector3i(0, _top_level, 0)
	while 1 << root.y < maxi(files.cell_grid.x, files.cell_grid.y):
		root.y += 1
	_pending.append(root)


## Whether it still serves those cameras.
func serves(now_eyes: PackedVector3Array, now_zoom: float) -> bool:
	if now_eyes.size() != eyes.size() or absf(now_zoom / zoom - 1) >= _ZOOM_STEP:
		return false
	for i: int in eyes.size():
		if eyes[i].distance_to(now_eyes[i]) >= step_m:
			return false
	return found_all or Time.get_ticks_msec() < _started_ms + _RETRY_MS


## Works until the clock of [method Time.get_ticks_usec] passes [param deadline_usec], and says whether it is done.
func advance(deadline_usec: float) -> bool:
	while _pending:
		_visit(_pending.pop_back())
		if Time.get_ticks_usec() > deadline_usec:
			return false
	while _rings:
		buffers[0].append_array(_rings.pop_front())
	return true


func _visit(place: Vector3i) -> void:
	if place.x << place.y >= _files.cell_grid.x or place.z << place.y >= _files.cell_grid.y:
		return
	var side_m: float = _files.cell_m * (1 << place.y)
	var plan_m: float = _distance_to(Vector3(place.x * side_m, -INF, place.z * side_m), Vector3((place.x + 1) * side_m, INF, (place.z + 1) * side_m))
	if plan_m >= _reach_m:
		return
	if place.y > _top_level or place.y > 0 and plan_m < _thinning_m * (1 << place.y):
		_descend(place)
		return
	var cell: ScatterBlock.Cell = _files.cell_at(place, _blocks)
	if cell:
		_take(place, cell)
	elif _blocks[ScatterFiles.block_of(place)] == null:
		found_all = false
		# The finer files have the same instances.
		if place.y > 0:
			_descend(place)


func _descend(place: Vector3i) -> void:
	for corner: int in 4:
		_pending.append(Vector3i(2 * place.x + (corner & 1), place.y - 1, 2 * place.z + (corner >> 1)))


## The least that any eye can be from that box before the next gather.
func _distance_to(low: Vector3, high: Vector3) -> float:
	var least_m: float = INF
	for eye: Vector3 in eyes:
		least_m = minf(least_m, eye.distance_to(eye.clamp(low, high)))
	return maxf(least_m - step_m, 0)


func _take(place: Vector3i, cell: ScatterBlock.Cell) -> void:
	var distance_m: float = _distance_to(cell.box.position, cell.box.end)
	var count: int = cell.count_at(distance_m / _thinning_m) if distance_m < _reach_m else 0
	if count == 0:
		return
	if not cell.decode(count):
		_pending.append(place)
	elif _kind == Kind.MESHES:
		_take_meshes(cell)
	else:
		boxes[0] = boxes[0].merge(cell.box) if boxes[0].has_surface() else cell.box
		_rings[mini(int(log(distance_m + 1) / log(2)), _RINGS - 1)].append_array(cell.buffer.slice(0, ScatterBlock.FLOATS * count))


## Without their custom data, beside which the Compatibility renderer would spoil the vertices' colours.
func _take_meshes(cell: ScatterBlock.Cell) -> void:
	var feet: PackedVector3Array = cell.feet
	var in_reach: Dictionary = {}
	for eye: Vector3 in eyes:
		var reach_m: float = _reach_m + step_m
		for index: int in feet.size():
			if eye.distance_to(feet[index]) < reach_m:
				in_reach[index] = null
	for index: int in in_reach:
		var foot: Vector3 = feet[index]
		var size: float = cell.scale_of(index)
		for level: int in _ranges_m.size():
			var range_m: Vector2 = _ranges_m[level] * size
			for eye: Vector3 in eyes:
				var distance_m: float = eye.distance_to(foot)
				if range_m.x - step_m <= distance_m and distance_m < minf(range_m.y, _reach_m) + step_m:
					boxes[level] = boxes[level].expand(foot) if buffers[level] else AABB(foot, Vector3.ZERO)
					buffers[level].append_array(cell.buffer.slice(ScatterBlock.FLOATS * index, ScatterBlock.FLOATS * index + 12))
					break
