## Chooses, loads and shows the tiles, by the settings of the terrain above it.
@tool
extends Node3D

const LoadedTile := preload("loaded_tile.gd")
const Tileset := preload("tileset.gd")
const TileLoad := preload("tile_load.gd")
const TileMaterials := preload("tile_materials.gd")

## The screen-space error is that on a screen of 720 rows, so that a sharper one costs no more.
const _HALF_ROWS: float = 360
const _MOST_LOADS: int = 3
## After this much of a frame, the loads start no further file, and send nothing more to the GPU.
const _LOADING_USEC: int = 1500
## Children stay in memory until their parent's screen-space error is down to this share of the maximum, in case the
## camera turns back.
const _KEPT_SHARE: float = 0.8
const _LONGEST_RETRY_MS: int = 30000
## At most, with its morph targets.
const _VERTEX_BYTES: int = @VERTEX_BYTES@
const _MESH_BYTES: int = 8192


## A camera, in the terrain's own space.
class View:
	var eye: Vector3
	## The screen-space error of a metre, a metre away.
	var focal_pixels: float
	## Zero unless it is orthogonal: its direction, and how far from that line it sees.
	var axis: Vector3
	var reach_m: float


## Whether every tile that the cameras need is shown, and none is morphing.
var is_complete: bool = false

var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
var _materials := TileMaterials.new()
## What stands above the root, and has that as its only child.
var _top := LoadedTile.new(Tileset.Tile.new())
## The tiles whose children are being loaded.
var _loads: Array[LoadedTile] = []
var _mesh_bytes: int = 0
var _views: Array[View] = []
var _maximum_screen_space_error: float = 1
## All that the last selection was made from.
var _selected_for: Array = []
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
	for parent: LoadedTile in _loads:
		parent.loading.abandon()
		_end_load(parent, false)
	_loads.clear()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_IN and Engine.is_editor_hint() and is_node_ready():
		if _baked_at != FileAccess.get_modified_time(_folder.path_join("manifest.json")):
			_start_over()


func _process(delta: float) -> void:
	_materials.follow(_terrain)
	_look()
	if is_complete:
		return
	var deadline_usec: int = Time.get_ticks_usec() + _LOADING_USEC
	for parent: LoadedTile in _loads.duplicate():
		if parent.loading.advance(deadline_usec):
			_finish_load(parent)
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
	_unload_children(_top)
	_baked_at = FileAccess.get_modified_time(_folder.path_join("manifest.json")) if Engine.is_editor_hint() else 0
	_top = LoadedTile.new(Tileset.Tile.new())
	_top.tile.children.append(Tileset.unread_root())
	_views.clear()
	_selected_for.clear()
	_materials.follow(_terrain)
	_settle()
	is_complete = false


func _settle() -> void:
	# The first turn may only have coarsened tiles, and so made room for the second.
	_update(INF)
	_update(INF)
	while _loads:
		_finish_load(_loads[0])
		_update(INF)


func _look() -> void:
	var cameras: Array = _terrain.cameras if _terrain.cameras else [get_viewport().get_camera_3d()]
	if Engine.is_editor_hint():
		cameras = [Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()]
	var inputs: Array = [_terrain.memory_budget_mb, _terrain.pixel_error]
	var views: Array[View] = []
	for camera: Variant in cameras:
		if is_instance_valid(camera) and camera.is_inside_tree():
			var view: View = _view_of(camera)
			views.append(view)
			inputs.append_array([view.eye, view.focal_pixels, view.axis])
	# Between two cameras, the last one's tiles stay.
	if views and inputs != _selected_for:
		_views = views
		_maximum_screen_space_error = maxf(_terrain.pixel_error, 0.01)
		_selected_for = inputs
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
	view.focal_pixels = _HALF_ROWS * zoom
	return view


## [param step] is the share of a morph that has passed.
func _update(step: float) -> void:
	var wanted: Array[LoadedTile] = []
	var spare: Array[LoadedTile] = []
	_top.priority = 1e30
	_top.should_refine = true
	for root: LoadedTile in _top.children:
		_select(root, _top, wanted, spare)
	var budget: int = int(_terrain.memory_budget_mb * 1e6)
	var missing: Array[LoadedTile] = []
	if not _top.children:
		missing.append(_top)
	for each: LoadedTile in wanted:
		if not each.children:
			missing.append(each)
	if _top.children and memory_bytes() + _bytes_to_load(missing) > budget:
		_fit(wanted, spare, budget)
		missing = missing.filter(func(each: LoadedTile) -> bool: return each.should_refine)
	var is_still: bool = _top.advance(step, _maximum_screen_space_error)
	var is_short: bool = memory_bytes() + _bytes_to_load(missing) > budget
	for each: LoadedTile in spare:
		var is_far: bool = each.screen_space_error < _KEPT_SHARE * _maximum_screen_space_error
		if (is_short or is_far) and not each.is_refined and not each.is_loading_below():
			_unload_children(each)
	missing.sort_custom(func(a: LoadedTile, b: LoadedTile) -> bool: return a.distance_m < b.distance_m)
	for each: LoadedTile in missing:
		if _loads.size() < _MOST_LOADS and _may_load(each, budget):
			_start_load(each)
	is_complete = is_still and not missing and not _loads


## Lists the tiles that should be refined, and those that have their children in memory without that.
func _select(loaded: LoadedTile, parent: LoadedTile, wanted: Array[LoadedTile], spare: Array[LoadedTile]) -> void:
	if not loaded.tile.children:
		return
	var box: AABB = loaded.tile.box
	loaded.screen_space_error = 0
	loaded.distance_m = INF
	for view: View in _views:
		var distance_m: float = view.eye.distance_to(view.eye.clamp(box.position, box.end))
		loaded.distance_m = minf(loaded.distance_m, distance_m)
		if view.axis:
			# Distance shrinks nothing there, but what is out of sight may be coarser.
			var aside_m: float = (box.get_center() - view.eye).cross(view.axis).length() - box.size.length() / 2
			distance_m = maxf(aside_m / view.reach_m, 1)
		var pixels: float = loaded.tile.geometric_error_m * view.focal_pixels / maxf(distance_m, 0.001)
		loaded.screen_space_error = maxf(loaded.screen_space_error, pixels)
	loaded.priority = minf(loaded.screen_space_error, parent.priority * 0.999)
	loaded.should_refine = parent.should_refine and loaded.screen_space_error > _maximum_screen_space_error
	if loaded.should_refine:
		wanted.append(loaded)
	elif loaded.children:
		spare.append(loaded)
	for child: LoadedTile in loaded.children:
		_select(child, loaded, wanted, spare)


## Gives up the refinements that matter least, until the rest fit in the budget.
func _fit(wanted: Array[LoadedTile], spare: Array[LoadedTile], budget: int) -> void:
	wanted.sort_custom(func(a: LoadedTile, b: LoadedTile) -> bool: return a.priority > b.priority)
	var counted: Dictionary = {}
	var bytes: int = _bytes_of_children(_top, counted)
	for each: LoadedTile in wanted:
		bytes += _bytes_of_children(each, counted)
		each.should_refine = bytes <= budget
		if each.children and not each.should_refine:
			each.screen_space_error = 0
			spare.append(each)


func _may_load(parent: LoadedTile, budget: int) -> bool:
	if parent.loading or Time.get_ticks_msec() < parent.retry_ms or parent.tile.children.any(_materials.is_awaited):
		return false
	return parent == _top or memory_bytes() + _bytes_of_children(parent, _materials.held()) <= budget


func _start_load(parent: LoadedTile) -> void:
	var maps: Dictionary = {}
	if _knows_children(parent):
		for tile: Tileset.Tile in parent.tile.children:
			_mesh_bytes += _bytes_of_meshes(tile)
			maps.merge(_materials.hold(tile))
	parent.loading = TileLoad.new(_folder, parent.tile.children, maps)
	_loads.append(parent)


func _finish_load(parent: LoadedTile) -> void:
	var done: TileLoad = parent.loading
	done.finish()
	_loads.erase(parent)
	_end_load(parent, not done.failed_path)
	if done.failed_path:
		parent.retry_ms = Time.get_ticks_msec() + mini(500 << mini(parent.failures, 8), _LONGEST_RETRY_MS)
		parent.failures += 1
		Tileset.report(_terrain, done.failed_path, parent.failures == 1)
		return
	parent.failures = 0
	for tile: Tileset.Tile in done.subtrees:
		tile.adopt(done.subtrees[tile])
	for tile: Tileset.Tile in done.instances:
		_materials.fill(tile, done.textures)
		parent.children.append(LoadedTile.new(tile, done.instances[tile], _materials))
		for instance: MeshInstance3D in done.instances[tile]:
			if instance.get_parent() == null:
				add_child(instance)


## A load that did not succeed gives back the memory that was counted for it.
func _end_load(parent: LoadedTile, succeeded: bool) -> void:
	parent.loading = null
	if not succeeded and _knows_children(parent):
		_release_children(parent)


func _unload_children(parent: LoadedTile) -> void:
	if not parent.children:
		return
	for child: LoadedTile in parent.children:
		_unload_children(child)
		child.free_meshes()
		for tile: Tileset.Tile in child.tile.children:
			tile.forget_subtree()
	parent.children.clear()
	_release_children(parent)


func _release_children(parent: LoadedTile) -> void:
	for tile: Tileset.Tile in parent.tile.children:
		_mesh_bytes -= _bytes_of_meshes(tile)
		_materials.release(tile)


func _knows_children(parent: LoadedTile) -> bool:
	return parent.tile.children.all(func(tile: Tileset.Tile) -> bool: return tile.file != "")


## Children that are on their way are counted already.
func _bytes_to_load(parents: Array[LoadedTile]) -> int:
	var counted: Dictionary = _materials.held()
	var bytes: int = 0
	for parent: LoadedTile in parents:
		bytes += 0 if parent.loading else _bytes_of_children(parent, counted)
	return bytes


## With those of their maps that are not in [param counted] yet.
func _bytes_of_children(parent: LoadedTile, counted: Dictionary) -> int:
	var bytes: int = 0
	for tile: Tileset.Tile in parent.tile.children:
		bytes += _bytes_of_meshes(tile) + _materials.bytes_of(tile, counted)
	return bytes


## The ground and its sheets.
func _bytes_of_meshes(tile: Tileset.Tile) -> int:
	var bytes: int = 0
	for mesh: Dictionary in [tile.extras] + tile.extras.get("sheets", []):
		var vertices: int = int(mesh.get("vertices", 0))
		bytes += _MESH_BYTES + vertices * _VERTEX_BYTES + int(mesh.get("triangles", 0)) * (6 if vertices <= 65536 else 12)
	return bytes
