## Reads the data that the bake wrote for these scripts.
extends RefCounted

const MISSING: String = "terrabake: %s is missing or damaged; export all resources, or add *.bytes to the filter"

const _MAP_MARK: int = 0x504D4254
const _MAP_HEADER: int = 20


## Empty if it is missing. [param file] is relative to the bake's folder.
static func read_resource(folder: String, file: String) -> PackedByteArray:
	var path: String = folder.path_join(file)
	var image: Image = load(path) if ResourceLoader.exists(path) else null
	return image.get_data() if image else PackedByteArray()


## Reads the resource of [param file], which has the same name unless another is given.
## Godot exports the resource by itself. The plain file is for an export of chosen scenes, whose filter names it.
static func read(folder: String, file: String, resource: String = "", offset: int = 0, size: int = 0) -> PackedByteArray:
	var bytes: PackedByteArray = read_resource(folder, resource if resource else file.get_basename() + ".res")
	if bytes:
		return bytes
	var plain := FileAccess.open(folder.path_join(file), FileAccess.READ)
	if plain == null:
		return PackedByteArray()
	plain.seek(offset)
	return plain.get_buffer(size if size > 0 else plain.get_length())


## A gray image. Null if it is missing or damaged.
static func read_map(folder: String, file: String) -> Image:
	var bytes: PackedByteArray = read(folder, file)
	if bytes.size() <= _MAP_HEADER or bytes.decode_u32(0) != _MAP_MARK:
		return null
	var size := Vector2i(bytes.decode_u32(8), bytes.decode_u32(12))
	var zipped: PackedByteArray = bytes.slice(_MAP_HEADER, _MAP_HEADER + bytes.decode_u32(16))
	var texels: PackedByteArray = zipped.decompress(size.x * size.y, FileAccess.COMPRESSION_DEFLATE)
	if texels.size() != size.x * size.y:
		return null
	return Image.create_from_data(size.x, size.y, false, Image.FORMAT_L8, texels)


static func vector_of(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func box_of(bounds: Dictionary) -> AABB:
	return AABB(vector_of(bounds.min), Vector3.ZERO).expand(vector_of(bounds.max))


static func distance_to(box: AABB, place: Vector3) -> float:
	return place.distance_to(place.clamp(box.position, box.end))
