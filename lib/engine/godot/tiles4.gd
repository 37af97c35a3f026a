## Chooses, loads and shows the tiles, by the settings of the terrain above it.
@tool
extends Node3D

const Tileset := preload("tileset.gd")
const TileLoad := preload("tile_load.gd")
const TileMaterials := preload("tile_materials.gd")

## The pixel error is that of a screen of 720 rows, so that a sharper one costs no more.
const _HALF_ROWS: float = 360
const _MOST_LOADS: int = 3
## Children stay in memory until their parent's error is down to this share of the limit, in case the camera turns back.
const _KEPT_NEED: float = 0.8
## Of a morph, the part in which vertices move.
const _VERTEX_SHARE: float = 0.5
const _LONGEST_RETRY_MS: int = 30000
## At most, with its morph targets.
const _VERTEX_BYTES: int = @VERTEX_BYTES@
const _TILE_BYTES: int = 8192


## A tile in memory. Its children are loaded, shown, morphed and freed together.
class Branch:
	var tile: Tileset.Tile
	## Null above the root.
	var instance: MeshInstance3D
	var origin: Vector3
	## Empty unless they are in memory.
	var children: Array[Branch]
	var loading: TileLoad
	var failures: int
	var retry_ms: int
	var distance_m: float
	## Its error on the screen, over the limit.
	var need: float
	## Likewise, but always below its parent's.
	var rank: float
	var wants_split: bool
	var is_split: bool
	## From 0, where the children have their own shape, to 1, where they can give way to it unseen.
	var morph: float


## A camera, in the terrain's own space.
class View:
	var eye: Vector3
	## The need of a tile with an error of a metre, a metre away.
	var focal: float
	## Zero unless it is orthogonal: its direction, and how far from that line it sees.
	var axis: Vector3
	var reach_m: float


## Whether every tile that the cameras need is shown, and none is morphing.
var is_complete: bool = false

var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
var _materials := TileMaterials.new()
var _top := Branch.new()
var _loads: Array[Branch] = []
var _mesh_bytes: int = 0
var _views: Array[View] = []
## All that the last plan was made from.
var _planned_for: Array = []
var _baked_at: int = 0

@onready var _terrain: Node3D = get_parent()


func _ready() -> void:
	# After the game has moved its camera, and also while it is paused.
	process_priority = 1000
	process_mode = PROCESS_MODE_ALWAYS
	# An export as a dedicated server has no materials, and needs no tiles to show.
	is_complete = _terrain.material == null
	set_process(not is_complete)
	if not is_complete:
		_start_over()


func _exit_tree() -> void:
	for branch: Branch in _loads:
		branch.loading.wait()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and Engine.is_editor_hint() and is_node_ready():
		if _baked_at != FileAccess.get_modified_time(_folder.path_join("manifest.json")):
			_start_over()


func _process(delta: float) -> void:
	_materials.follow(_terrain)
	_look()
	if is_complete:
		return
	# One a frame, since its meshes and maps go to the GPU on this thread.
	for branch: Branch in _loads:
		if branch.loading.is_done():
			_finish_load(branch)
			break
	var seconds: float = delta / Engine.time_scale if Engine.time_scale > 0 else 1 / 60.0
	_update(seconds / _terrain.morph_seconds if _terrain.morph_seconds > 0 else INF)


func load_now() -> void:
	if _terrain.material == null:
		return
	_materials.follow(_terrain)
	_look()
	_settle()


func memory_bytes() -> int:
	return _mesh_bytes + _materials.bytes


## With the root alone, so that not even the first frame has a hole.
func _start_over() -> void:
	while _loads:
		_finish_load(_loads[0])
	_unload(_top)
	_baked_at = FileAccess.get_modified_time(_folder.path_join("manifest.json")) if Engine.is_editor_hint() else 0
	_top = Branch.new()
	_top.tile = Tileset.Tile.new()
	_top.tile.children.append(Tileset.unread_root(_folder))
	_views.clear()
	_planned_for.clear()
	_materials.follow(_terrain)
	_settle()
	is_complete = false


func _settle() -> void:
	# The first turn may only have merged tiles, and so made room for the second.
	_update(INF)
	_update(INF)
	while _loads:
		_finish_load(_loads[0])
		_update(INF)


func _look() -> void:
	var cameras: Array = _terrain.cameras if _terrain.cameras else [get_viewport().get_camera_3d()]
	if Engine.is_editor_hint():
		cameras = [Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()]
	var inputs: Array = [_terrain.memory_budget_mb]
	var views: Array[View] = []
	for camera: Variant in cameras:
		if is_instance_valid(camera) and camera.is_inside_tree():
			var view: View = _view_of(camera)
			views.append(view)
			inputs.append_array([view.eye, view.focal, view.axis])
	# Between two cameras, the last one's tiles stay.
	if views and inputs != _planned_for:
		_views = views
		_planned_for = inputs
		is_complete = false


func _view_of(camera: Camera3D) -> View:
	var view := View.new()
	var place: Transform3D = global_transform.affine_inverse() * camera.get_camera_transform()
	var zoom: float = absf(camera.get_camera_projection().y.y)
	view.eye = place.origin
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		zoom /= place.basis.y.length()
		view.axis = place.basis.z.normalized()
		view.reach_m = 2.5 / zoom
	view.focal = _HALF_ROWS * zoom / maxf(_terrain.pixel_error, 0.01)
	return view


## [param step] is the share of a morph that has passed.
func _update(step: float) -> void:
	var wanted: Array[Branch] = []
	var spare: Array[Branch] = []
	_top.rank = 1e30
	_top.wants_split = true
	for root: Branch in _top.children:
		_choose(root, _top, wanted, spare)
	var budget: int = int(_terrain.memory_budget_mb * 1e6)
	var missing: Array[Branch] = []
	if not _top.children:
		missing.append(_top)
	for branch: Branch in wanted:
		if not branch.children:
			missing.append(branch)
	if _top.children and memory_bytes() + _bytes_to_load(missing) > budget:
		_fit(wanted, spare, budget)
		missing = missing.filter(func(branch: Branch) -> bool: return branch.wants_split)
	var is_still: bool = _advance(_top, step)
	var is_short: bool = memory_bytes() + _bytes_to_load(missing) > budget
	for branch: Branch in spare:
		if (is_short or branch.need < _KEPT_NEED) and not branch.is_split and not _is_loading_under(branch):
			_unload(branch)
	missing.sort_custom(func(a: Branch, b: Branch) -> bool: return a.distance_m < b.distance_m)
	for branch: Branch in missing:
		if _loads.size() < _MOST_LOADS and _may_load(branch, budget):
			_start_load(branch)
	is_complete = is_still and not missing and not _loads


## Lists the tiles whose error asks for their children, and those that have them in memory without that.
func _choose(branch: Branch, parent: Branch, wanted: Array[Branch], spare: Array[Branch]) -> void:
	if not branch.tile.children:
		return
	var box: AABB = branch.tile.box
	branch.need = 0
	branch.distance_m = INF
	for view: View in _views:
		var distance_m: float = view.eye.distance_to(view.eye.clamp(box.position, box.end))
		branch.distance_m = minf(branch.distance_m, distance_m)
		if view.axis:
			# Distance shrinks nothing there, but what is out of sight may be coarser.
			var aside_m: float = (box.get_center() - view.eye).cross(view.axis).length() - box.size.length() / 2
			distance_m = maxf(aside_m / view.reach_m, 1)
		branch.need = maxf(branch.need, branch.tile.error_m * view.focal / maxf(distance_m, 0.001))
	branch.rank = minf(branch.need, parent.rank * 0.999)
	branch.wants_split = parent.wants_split and branch.need > 1
	if branch.wants_split:
		wanted.append(branch)
	elif branch.children:
		spare.append(branch)
	for child: Branch in branch.children:
		_choose(child, branch, wanted, spare)


## Gives up the splits that matter least, until the rest fit in the budget.
func _fit(wanted: Array[Branch], spare: Array[Branch], budget: int) -> void:
	wanted.sort_custom(func(a: Branch, b: Branch) -> bool: return a.rank > b.rank)
	var counted: Dictionary = {}
	var bytes: int = _bytes_under(_top, counted)
	for branch: Branch in wanted:
		bytes += _bytes_under(branch, counted)
		branch.wants_split = bytes <= budget
		if branch.children and not branch.wants_split:
			branch.need = 0
			spare.append(branch)


## Splits, morphs and merges, and says whether all is at rest. Seams stay closed only while siblings morph together and
## none of them is split, so each level waits for the one before.
func _advance(branch: Branch, step: float) -> bool:
	var morphs: bool = step < INF and branch != _top
	if not branch.is_split:
		if not (branch.wants_split and branch.children):
			return true
		_split(branch, true)
		if morphs:
			_set_morph(branch, 1)
			return false
	if not morphs:
		_set_morph(branch, 0)
	if branch.morph == 0:
		var is_still: bool = true
		for child: Branch in branch.children:
			if child.children:
				is_still = _advance(child, step) and is_still
		if branch.wants_split or not is_still:
			return is_still
	if not branch.wants_split and (branch.morph == 1 or not morphs):
		_set_morph(branch, 0)
		_split(branch, false)
		return not morphs
	# It hurries when it is overdue, as after a jump of the camera.
	var haste: float = clampf(branch.need if branch.wants_split else 1 / maxf(branch.need, 0.01), 1, 100)
	_set_morph(branch, move_toward(branch.morph, 0 if branch.wants_split else 1, step * haste * haste))
	return false


func _split(branch: Branch, is_split: bool) -> void:
	branch.is_split = is_split
	if branch.instance:
		branch.instance.visible = not is_split
	for child: Branch in branch.children:
		child.instance.visible = is_split


## First the children's vertices go to the parent's surface. Their edges still cut across its creases, which leaves half
## of the difference. So the parent then rises through them, and they sink under it. One of the two is always in place.
func _set_morph(branch: Branch, morph: float) -> void:
	if morph == branch.morph:
		return
	var handover: float = remap(maxf(morph, _VERTEX_SHARE), _VERTEX_SHARE, 1, -1, 1)
	var depth_m: float = 2 * branch.tile.error_m
	# Slow where they pass each other, since most of the two surfaces are close.
	var sunk_m: float = depth_m * pow(absf(handover), 3)
	branch.instance.visible = morph > _VERTEX_SHARE
	_place(branch, sunk_m if morph > _VERTEX_SHARE and handover < 0 else 0.0, 0)
	for child: Branch in branch.children:
		if morph == 0 or branch.morph == 0:
			child.instance.material_override = _materials.copy_for(child.tile, branch.tile.file if morph > 0 else "")
		child.instance.material_override.set_shader_parameter(&"u_morph", minf(morph / _VERTEX_SHARE, 1))
		_place(child, sunk_m if handover > 0 else 0.0, depth_m if morph > 0 else 0.0)
	branch.morph = morph


## Godot culls by the tileset's box, so that `terrabake check` can tell what a frame will draw.
func _place(branch: Branch, sunk_m: float, margin_m: float) -> void:
	var box: AABB = branch.tile.box
	var margin := Vector3(0, margin_m, 0)
	branch.instance.position = branch.origin + Vector3.DOWN * sunk_m
	branch.instance.custom_aabb = AABB(box.position - branch.origin - margin, box.size + 2 * margin)


func _may_load(branch: Branch, budget: int) -> bool:
	if branch.loading or Time.get_ticks_msec() < branch.retry_ms or branch.tile.children.any(_materials.is_awaited):
		return false
	return branch == _top or memory_bytes() + _bytes_under(branch, _materials.held()) <= budget


func _start_load(branch: Branch) -> void:
	var maps := PackedStringArray()
	if _knows_children(branch):
		for tile: Tileset.Tile in branch.tile.children:
			_mesh_bytes += _bytes_of(tile)
			maps.append_array(_materials.hold(tile))
	branch.loading = TileLoad.new()
	branch.loading.start(branch.tile, maps, _folder)
	_loads.append(branch)


func _finish_load(branch: Branch) -> void:
	var done: TileLoad = branch.loading
	done.wait()
	branch.loading = null
	_loads.erase(branch)
	if done.failed:
		if _knows_children(branch):
			_release_children(branch)
		branch.retry_ms = Time.get_ticks_msec() + mini(500 << mini(branch.failures, 8), _LONGEST_RETRY_MS)
		branch.failures += 1
		Tileset.report(_terrain, done.failed, branch.failures == 1)
		return
	branch.failures = 0
	for tile: Tileset.Tile in done.subtrees:
		tile.adopt(done.subtrees[tile])
	for i: int in done.meshes.size():
		var child := Branch.new()
		child.tile = branch.tile.children[i]
		child.origin = done.meshes[i].origin
		_materials.fill(child.tile, done.images)
		var mesh := ArrayMesh.new()
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, done.meshes[i].arrays, [], {}, done.meshes[i].flags)
		child.instance = MeshInstance3D.new()
		child.instance.name = child.tile.file.get_file().get_basename()
		child.instance.mesh = mesh
		child.instance.material_override = _materials.copy_for(child.tile)
		child.instance.visible = false
		_place(child, 0, 0)
		add_child(child.instance)
		branch.children.append(child)


## Frees all that is under it.
func _unload(branch: Branch) -> void:
	if not branch.children:
		return
	for child: Branch in branch.children:
		_unload(child)
		child.instance.free()
		for tile: Tileset.Tile in child.tile.children:
			tile.forget_subtree()
	branch.children.clear()
	_release_children(branch)


func _release_children(branch: Branch) -> void:
	for tile: Tileset.Tile in branch.tile.children:
		_mesh_bytes -= _bytes_of(tile)
		_materials.release(tile)


func _is_loading_under(branch: Branch) -> bool:
	return branch.loading != null or branch.children.any(_is_loading_under)


func _knows_children(branch: Branch) -> bool:
	return branch.tile.children.all(func(tile: Tileset.Tile) -> bool: return tile.file != "")


## Those that are on their way are counted already.
func _bytes_to_load(missing: Array[Branch]) -> int:
	var counted: Dictionary = _materials.held()
	var bytes: int = 0
	for branch: Branch in missing:
		bytes += 0 if branch.loading else _bytes_under(branch, counted)
	return bytes


## Of its children, with those of their maps that are not in [param counted] yet.
func _bytes_under(branch: Branch, counted: Dictionary) -> int:
	var bytes: int = 0
	for tile: Tileset.Tile in branch.tile.children:
		bytes += _bytes_of(tile) + _materials.bytes_of(tile, counted)
	return bytes


func _bytes_of(tile: Tileset.Tile) -> int:
	return _TILE_BYTES + tile.vertices * _VERTEX_BYTES + tile.triangles * (6 if tile.vertices <= 65536 else 12)
