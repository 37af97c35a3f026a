## Draws one scattered model: a batch for each of its meshes, one of impostors, and one of cards that only cast shadows.
@tool
extends Node3D

const Colliders := preload("scatter_colliders.gd")
const Gather := preload("scatter_gather.gd")
const ScatterFiles := preload("scatter_files.gd")

## Of each frame, for all the models together.
const _GATHERING_USEC: float = 1500
## The length of `u_viewers` in the shaders.
const _MOST_CAMERAS: int = 4
## The projection's scale at a field of view of 60 degrees, for which the bake gives its distances.
const _PLAIN_ZOOM: float = 1.732

## The scene that holds the mesh of each level.
@export var model: PackedScene
## Its place in the bake's list.
@export var index: int
## Times the distances at which its levels change and its forest is thinned.
@export_range(0.25, 4, 0.01, "or_greater") var detail: float = 1.0

var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
## Made when first needed, like the next, since the terrain answers questions before it is in a tree.
var _files: ScatterFiles:
	get:
		if _files == null:
			_files = ScatterFiles.new(get_node("../.."), index)
		return _files
var _colliders: Colliders:
	get:
		if _colliders == null:
			_colliders = Colliders.new(_files)
		return _colliders
## By the kind of gather: its batches, the gather that they show, and the one that is under way.
var _batches: Dictionary = {}
var _shown: Dictionary = {}
var _running: Dictionary = {}
## Of the cameras, in the terrain's own space.
var _eyes := PackedVector3Array()
var _zoom: float = 1
var _baked_at: int = 0

@onready var _terrain: Node3D = get_node("../..")


func _ready() -> void:
	# After the game has moved its camera, and also while it is paused.
	process_priority = 1000
	process_mode = PROCESS_MODE_ALWAYS
	_start_over()
	if Engine.is_editor_hint():
		Engine.get_singleton(&"EditorInterface").get_resource_filesystem().filesystem_changed.connect(_follow_bake, CONNECT_DEFERRED)


func _process(_delta: float) -> void:
	if is_visible_in_tree():
		# Like the grass, it is whole in its first frame.
		_update(_GATHERING_USEC if _shown else INF)


func load_now() -> void:
	_running.clear()
	_update(INF)


## Whether it shows all that the cameras need.
func is_complete() -> bool:
	return _running.is_empty() and _shown.values().all(func(gather: Gather) -> bool: return gather.found_all)


## The instances whose feet are in [param area], which is x and z in the terrain's own space.
func transforms_in(area: Rect2) -> Array[Transform3D]:
	return _files.transforms_in(area)


## The colliders that reach into such an area.
func shapes_in(area: Rect2) -> Array[CollisionShape3D]:
	return _colliders.shapes_in(area)


## The corners of those colliders' triangles.
func faces_in(area: Rect2) -> PackedVector3Array:
	return _colliders.faces_in(area)


func _follow_bake() -> void:
	if _baked_at != FileAccess.get_modified_time(_folder.path_join("manifest.json")):
		_files = null
		_start_over()


func _start_over() -> void:
	for batches: Array in _batches.values():
		for batch: MultiMeshInstance3D in batches:
			batch.free()
	_batches.clear()
	_shown.clear()
	_running.clear()
	_baked_at = FileAccess.get_modified_time(_folder.path_join("manifest.json")) if Engine.is_editor_hint() else 0
	# An export as a dedicated server has no materials, and nothing to draw.
	if _terrain.material == null or _files.entry.is_empty():
		return
	var scene: Node = model.instantiate()
	var meshes_cast := int(_files.entry.mesh_shadows) as GeometryInstance3D.ShadowCastingSetting
	_batches[Gather.Kind.MESHES] = range(_files.entry.levels.size()).map(func(level: int) -> MultiMeshInstance3D:
		return _add_batch(scene.get_node("lod%d" % level), meshes_cast, false))
	_batches[Gather.Kind.SHADOWS] = [_add_batch(scene.get_node("shadow"), GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY, true)]
	_batches[Gather.Kind.IMPOSTORS] = [_add_batch(scene.get_node("impostor"), GeometryInstance3D.SHADOW_CASTING_SETTING_OFF, true)]
	scene.free()


## It has no owner, so the editor does not save it.
func _add_batch(source: MeshInstance3D, casts: GeometryInstance3D.ShadowCastingSetting, is_card: bool) -> MultiMeshInstance3D:
	for surface: int in source.mesh.get_surface_count():
		var wanted: String = source.mesh.surface_get_material(surface).resource_name
		for material: Material in _terrain.other_materials:
			if material and material.resource_name == wanted:
				source.mesh.surface_set_material(surface, material)
	var batch := MultiMeshInstance3D.new()
	batch.name = source.name
	batch.multimesh = MultiMesh.new()
	batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	batch.multimesh.use_custom_data = is_card
	batch.multimesh.mesh = source.mesh
	batch.cast_shadow = casts
	batch.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	# Each gather puts other instances in the buffer's places.
	batch.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	batch.visible = false
	add_child(batch)
	return batch


func _update(budget_usec: float) -> void:
	if _batches.is_empty() or not is_inside_tree() or not _look():
		return
	for kind: Gather.Kind in _batches:
		if not _running.has(kind) and not (_shown.has(kind) and _shown[kind].serves(_eyes, _zoom)):
			_running[kind] = Gather.new(kind, _files, _eyes, _zoom)
	var all_running: int = 0
	for sibling: Node in get_parent().get_children() if _running else []:
		all_running += sibling._running.size()
	for kind: Gather.Kind in _running.keys():
		if _running[kind].advance(Time.get_ticks_usec() + budget_usec / all_running):
			_shown[kind] = _running[kind]
			_running.erase(kind)
			_show(kind)
	_tell_shaders()


## False if there is no camera.
func _look() -> bool:
	var cameras: Array = _terrain.cameras if _terrain.cameras else [get_viewport().get_camera_3d()]
	if Engine.is_editor_hint():
		cameras = [Engine.get_singleton(&"EditorInterface").get_editor_viewport_3d().get_camera_3d()]
	_eyes = PackedVector3Array()
	_zoom = 0
	for camera: Variant in cameras.slice(0, _MOST_CAMERAS):
		if is_instance_valid(camera) and camera.is_inside_tree():
			var is_orthogonal: bool = camera.projection == Camera3D.PROJECTION_ORTHOGONAL
			var own_zoom: float = 1.0 if is_orthogonal else clampf(absf(camera.get_camera_projection().y.y) / _PLAIN_ZOOM, 0.5, 2)
			_eyes.append(to_local(camera.get_camera_transform().origin))
			_zoom = maxf(_zoom, own_zoom * maxf(detail, 0.01))
	return not _eyes.is_empty()


func _show(kind: Gather.Kind) -> void:
	var gather: Gather = _shown[kind]
	# The shader widens the cards that thinning leaves.
	var margin_m: float = _files.entry.distance_m if kind == Gather.Kind.IMPOSTORS else _files.entry.reach_m
	for i: int in gather.buffers.size():
		var batch: MultiMeshInstance3D = _batches[kind][i]
		batch.visible = not gather.buffers[i].is_empty()
		# With this, Godot does not go through the instances for their box.
		batch.multimesh.custom_aabb = gather.boxes[i].grow(margin_m)
		@warning_ignore("integer_division")
		batch.multimesh.instance_count = gather.buffers[i].size() / (16 if batch.multimesh.use_custom_data else 12)
		if batch.visible:
			batch.multimesh.buffer = gather.buffers[i]
	gather.buffers.clear()


## While the meshes lag behind a camera, so does its viewer. Else a card would give way to a mesh that is not there yet.
func _tell_shaders() -> void:
	var near: Gather = _shown[Gather.Kind.MESHES]
	var viewers := PackedVector3Array()
	for slot: int in _MOST_CAMERAS:
		var i: int = mini(slot, near.eyes.size() - 1)
		viewers.append(to_global(near.eyes[i].move_toward(_eyes[mini(i, _eyes.size() - 1)], near.step_m)))
	var size: float = global_basis.y.length()
	var distances := Vector3(near.zoom, _files.entry.thinning_m * near.zoom * size, _files.entry.distance_m * size)
	for batch: MultiMeshInstance3D in _batches[Gather.Kind.MESHES] + _batches[Gather.Kind.IMPOSTORS]:
		for surface: int in batch.multimesh.mesh.get_surface_count():
			# Past the resource, which the editor would save.
			var material: RID = batch.multimesh.mesh.surface_get_material(surface).get_rid()
			RenderingServer.material_set_param(material, &"u_viewers", viewers)
			RenderingServer.material_set_param(material, &"u_detail", distances)
