## Reads the blocks of one scattered model, and finds its instances. Places are in the terrain's own space.
@tool
extends RefCounted

//#if PIXEL_ERROR
const Chunks := preload("chunks.gd")
//#end
const Data := preload("data.gd")
const ScatterBlock := preload("scatter_block.gd")

const _KEPT_BLOCKS: int = 16

## The model's entry in the manifest. Empty if the list is missing.
var entry: Dictionary = {}
## The side of a cell of level 0, and how many of those there are.
var cell_m: float = 1
var cell_grid := Vector2i.ZERO

var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
//#if PIXEL_ERROR
var _chunks: Chunks
//#else
## Its keys are the files that the log has named.
var _logged: Dictionary = {}
//#end
## A weak reference by place. A block stays while it is drawn, or is among the last that were read.
var _blocks: Dictionary = {}
var _last_read: Array[ScatterBlock] = []


//#if PIXEL_ERROR
func _init(terrain: Node3D, index: int) -> void:
	_chunks = Chunks.new(terrain)
//#else
func _init(_terrain: Node3D, index: int) -> void:
//#end
	var bytes: PackedByteArray = Data.read_resource(_folder, "scatter/list.res")
	if bytes.is_empty():
		push_error(Data.MISSING % "the list of scattered models")
		return
	entry = JSON.parse_string(bytes.get_string_from_utf8()).scatter[index]
	cell_m = entry.block_m / ScatterBlock.CELLS
	cell_grid = Vector2i(entry.block_grid[0], entry.block_grid[1]) * ScatterBlock.CELLS


## The instances whose feet are in [param area], which is x and z.
func transforms_in(area: Rect2) -> Array[Transform3D]:
	var found: Array[Transform3D] = []
	var first := Vector2i((area.position / cell_m).floor().clamp(Vector2.ZERO, cell_grid))
	var end := Vector2i((area.end / cell_m + Vector2.ONE).floor().clamp(Vector2.ZERO, cell_grid))
	var held: Dictionary = {}
	for z: int in range(first.y, end.y):
		for x: int in range(first.x, end.x):
			var cell: ScatterBlock.Cell = cell_at(Vector3i(x, 0, z), held)
			for index: int in cell.count if cell else 0:
				var foot: Vector3 = cell.foot_of(index)
				if area.has_point(Vector2(foot.x, foot.z)):
					found.append(cell.transform_of(index))
	return found


## The y of [param place] is its level. Null if it is empty, or if its file is missing or damaged. [param held] gets its
## block by [method block_of], or null for such a file.
func cell_at(place: Vector3i, held: Dictionary) -> ScatterBlock.Cell:
	var key: Vector3i = block_of(place)
	if not held.has(key):
		held[key] = _block_at(key)
	var block: ScatterBlock = held[key]
	return block.cells[place.z % ScatterBlock.CELLS * ScatterBlock.CELLS + place.x % ScatterBlock.CELLS] if block else null


static func block_of(cell: Vector3i) -> Vector3i:
	return cell / Vector3i(ScatterBlock.CELLS, 1, ScatterBlock.CELLS)


func _block_at(place: Vector3i) -> ScatterBlock:
	var block: ScatterBlock = _blocks[place].get_ref() if _blocks.has(place) else null
	if block:
		return block
	var file: String = "%s_%s%d_%d.bytes" % [entry.model.get_basename(), "far%d_" % place.y if place.y > 0 else "", place.x, place.z]
	var in_archives: Vector3i = place * (1 << place.y) / int(entry.get("archive_blocks", 1))
	var archive: String = Data.archive_named("scatter_%d_%d" % [in_archives.x, in_archives.z])
//#if PIXEL_ERROR
	block = _chunks.try_reading(file, archive, _read.bind(place, file, archive))
//#else
	block = _read(place, file, archive)
	if block == null and not _logged.has(file):
		push_error(Data.MISSING % file)
		_logged[file] = null
//#end
	if block:
		_blocks[place] = weakref(block)
		_last_read.push_front(block)
		_last_read.resize(_KEPT_BLOCKS)
	return block


func _read(place: Vector3i, file: String, archive: String) -> ScatterBlock:
	var size_m: Vector2 = Vector2.ONE * entry.block_m * (1 << place.y)
	var block := ScatterBlock.new(Data.read(_folder, file, archive), Rect2(Vector2(place.x, place.z) * size_m, size_m))
	return block if block.cells else null
