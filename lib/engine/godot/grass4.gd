## Draws the grass of the cells near the camera, and of each only as much as its distance needs.
extends Node3D

const Data := preload("data.gd")
const Tufts := preload("tufts.gd")

## Times the distance to which grass is drawn.
const _KEPT_WITHIN: float = 1.5

@export var material: ShaderMaterial
## The scene that holds the mesh of one tuft.
@export var tuft: PackedScene
## How many tufts are set up in a frame, after the first.
@export var tufts_a_frame: int = Tufts.A_FRAME


## A square of a chunk.
class Cell:
	var index: int
	var box: AABB
	var count: int
	## Null while it is far off.
	var instance: MultiMeshInstance3D
	var filled: int
	var distance: float


## A chunk's grass.
class Patch:
	var origin: Vector3
	var tufts: Tufts
	var cells: Array[Cell]


var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
var _manifest: Dictionary = {}
var _mesh: Mesh
var _boxes: Array[AABB] = []
## By the node of the quadtree.
var _patches: Dictionary = {}
var _budget: int = 1 << 30


func _ready() -> void:
	# An export as a dedicated server has no materials.
	if material == null:
		set_process(false)
		return
	var bytes: PackedByteArray = Data.read_resource(_folder, "grass/manifest.res")
	if bytes.is_empty():
		_give_up("the grass's list")
		return
	_manifest = JSON.parse_string(bytes.get_string_from_utf8())
	var scene: Node = tuft.instantiate()
	_mesh = scene.get_node("tuft").mesh
	scene.free()
	for node: Dictionary in _manifest.quadtree:
		_boxes.append(Data.box_of(node.bounds_m))


func _process(_delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera == null:
		return
	var eye: Vector3 = to_local(camera.global_position)
	var far: float = _manifest.grass.far_m
	_add_patches(eye)
	var near: Array[Array] = []
	for node: int in _patches.keys():
		for cell: Cell in _patches[node].cells:
			cell.distance = maxf(Data.distance_to(cell.box, eye), 0.001)
			if cell.distance < far:
				near.append([_patches[node], cell])
			elif cell.instance:
				cell.instance.visible = false
				if cell.distance > _KEPT_WITHIN * far:
					_drop(cell)
		# Its cells' boxes are up to a metre taller than its own.
		if Data.distance_to(_boxes[node], eye) > _KEPT_WITHIN * far + 1:
			_patches[node].cells.map(_drop)
			_patches.erase(node)
	near.sort_custom(func(a: Array, b: Array) -> bool: return a[1].distance < b[1].distance)
	for pair: Array in near:
		_show(pair[0], pair[1])
	_budget = tufts_a_frame


func _add_patches(eye: Vector3) -> void:
	var open: Array = [0]
	while open:
		var node: int = open.pop_back()
		var entry: Dictionary = _manifest.quadtree[node]
		if Data.distance_to(_boxes[node], eye) >= _manifest.grass.far_m + 1:
			continue
		open.append_array(entry.get("children", []))
		if entry.has("chunk") and not _patches.has(node) and _manifest.chunks[int(entry.chunk)].has("grass"):
			_patches[node] = _patch_of(_manifest.chunks[int(entry.chunk)])


func _patch_of(chunk: Dictionary) -> Patch:
	var patch := Patch.new()
	patch.origin = Data.vector_of(chunk.origin_m)
	patch.tufts = Tufts.new(_folder, _manifest.grass, chunk, get_parent())
	if patch.tufts.is_missing():
		_give_up(chunk.grass.file)
		return patch
	var side: int = int(_manifest.grass.cells)
	var cell_m: float = _manifest.grass.box_m[0] / side
	for index: int in side * side:
		var entry: Array = chunk.grass.cells[index]
		if entry[0] > 0:
			var cell := Cell.new()
			@warning_ignore("integer_division")
			var corner: Vector3 = patch.origin + Vector3(index % side - side / 2.0, 0, index / side - side / 2.0) * cell_m
			cell.index = index
			cell.count = int(entry[0])
			cell.box = AABB(Vector3(corner.x, entry[1], corner.z), Vector3(cell_m, entry[2] - entry[1], cell_m))
			patch.cells.append(cell)
	return patch


func _show(patch: Patch, cell: Cell) -> void:
	var grass: Dictionary = _manifest.grass
	if cell.instance == null:
		_add_instance(patch, cell)
	var reach: float = grass.thinning_m / cell.distance * minf((grass.far_m - cell.distance) / grass.fading_m, 1)
	var wanted: int = ceili(cell.count * minf(reach * reach, 1))
	if wanted > cell.filled and _budget > 0:
		var filled: int = patch.tufts.fill(cell.instance.multimesh, cell.index, cell.filled, mini(wanted, cell.filled + _budget))
		_budget -= filled - cell.filled
		cell.filled = filled
	cell.instance.visible = true
	cell.instance.multimesh.visible_instance_count = mini(wanted, cell.filled)


func _add_instance(patch: Patch, cell: Cell) -> void:
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = MultiMesh.new()
	instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	instance.multimesh.use_colors = true
	instance.multimesh.use_custom_data = true
	instance.multimesh.mesh = _mesh
	instance.multimesh.instance_count = cell.count
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	instance.position = patch.origin
	instance.custom_aabb = AABB(cell.box.position - patch.origin, cell.box.size).grow(4 * _manifest.grass.tallest_m)
	add_child(instance)
	cell.instance = instance


func _drop(cell: Cell) -> void:
	if cell.instance:
		cell.instance.queue_free()
		cell.instance = null
		cell.filled = 0


func _give_up(file: String) -> void:
	push_error(Data.MISSING % file)
	set_process(false)
