## The instances of one file, which are decoded cell by cell as they are needed.
@tool
extends RefCounted

## Along each side.
const CELLS: int = 8
## Of an instance in a MultiMesh's buffer: three rows of its matrix, and its custom data.
const FLOATS: int = 16

const _MARK: int = 0x43534254
const _VERSION: int = 2
const _TABLE_AT: int = 8
const _TABLE_ROW_BYTES: int = 12
const _RECORDS_AT: int = _TABLE_AT + _TABLE_ROW_BYTES * CELLS * CELLS
const _RECORD_BYTES: int = 20
## About a third of a millisecond's work.
const _DECODED_AT_ONCE: int = 128


class Cell:
	## Its square, and the heights of its instances' feet.
	var box: AABB
	var count: int
	var records: PackedByteArray
	var block_area: Rect2
	## Of its first instances, as far as they have been decoded, like the next.
	var buffer := PackedFloat32Array()
	var feet := PackedVector3Array()

	func scale_of(index: int) -> float:
		return records.decode_float(_RECORD_BYTES * index + 8)

	func foot_of(index: int) -> Vector3:
		var at: int = _RECORD_BYTES * index
		var place: Vector2 = block_area.position + Vector2(records.decode_u16(at), records.decode_u16(at + 2)) / 65536 * block_area.size
		return Vector3(place.x, records.decode_float(at + 4), place.y)

	func transform_of(index: int) -> Transform3D:
		var at: int = _RECORD_BYTES * index
		var up := Vector3(records.decode_s8(at + 14), 0, records.decode_s8(at + 15)) / 127
		# Half of the way from y to its up.
		var tilt := Quaternion(up.z, 0, -up.x, 1 + sqrt(maxf(1 - up.length_squared(), 0))).normalized()
		var turn := Quaternion(Vector3.UP, records.decode_u16(at + 12) * TAU / 65536)
		return Transform3D(Basis(tilt * turn) * scale_of(index), foot_of(index))

	## How many of its first instances are still drawn at [param ratio] times the distance at which thinning starts.
	func count_at(ratio: float) -> int:
		if ratio <= 1:
			return count
		var least: float = minf(16 * log(ratio) / log(2), 254)
		var low: int = 0
		var high: int = count
		while low < high:
			var middle: int = (low + high) >> 1
			if records[_RECORD_BYTES * middle + 16] > least:
				low = middle + 1
			else:
				high = middle
		return low

	## Does a part of the work, and says whether [member buffer] then has that many instances.
	func decode(wanted: int) -> bool:
		for index: int in range(feet.size(), mini(wanted, feet.size() + _DECODED_AT_ONCE)):
			var each: Transform3D = transform_of(index)
			var x: Vector3 = each.basis.x
			var y: Vector3 = each.basis.y
			var z: Vector3 = each.basis.z
			var at: int = _RECORD_BYTES * index + 16
			buffer.append_array([
				x.x, y.x, z.x, each.origin.x, x.y, y.y, z.y, each.origin.y, x.z, y.z, z.z, each.origin.z,
				records[at] / 255.0, records[at + 1] / 255.0, records[at + 2] / 255.0, records[at + 3] / 255.0,
			])
			feet.append(each.origin)
		return feet.size() >= wanted


## Row by row, with null for an empty one. There are none if the file is damaged.
var cells: Array[Cell] = []


## [param area] is its x and z in the terrain's own space.
func _init(file: PackedByteArray, area: Rect2) -> void:
	if file.size() < _RECORDS_AT or file.decode_u32(0) != _MARK or file.decode_u32(4) != _VERSION:
		return
	var side_m: float = area.size.x / CELLS
	var at: int = _RECORDS_AT
	cells.resize(CELLS * CELLS)
	for number: int in cells.size():
		var row_at: int = _TABLE_AT + _TABLE_ROW_BYTES * number
		if file.decode_u32(row_at) == 0:
			continue
		var cell := Cell.new()
		@warning_ignore("integer_division")
		var corner: Vector2 = area.position + Vector2(number % CELLS, number / CELLS) * side_m
		var low_m: float = file.decode_float(row_at + 4)
		cell.box = AABB(Vector3(corner.x, low_m, corner.y), Vector3(side_m, file.decode_float(row_at + 8) - low_m, side_m))
		cell.count = file.decode_u32(row_at)
		cell.records = file.slice(at, at + _RECORD_BYTES * cell.count)
		cell.block_area = area
		cells[number] = cell
		at += _RECORD_BYTES * cell.count
	if at != file.size():
		cells.clear()
