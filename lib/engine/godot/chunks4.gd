## Finds the chunks, which are the tiles of level 0, by descending the tileset. It keeps the subtrees that it used last.
@tool
extends RefCounted

const Data := preload("data.gd")
const Tileset := preload("tileset.gd")

const _KEPT_SUBTREES: int = 24
const _RETRY_MS: int = 1000

## Whether the last search could read every subtree that it needed.
var found_all: bool = true

var _folder: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
var _terrain: Node3D
var _root: Tileset.Tile = Tileset.unread_root()
## Its keys are the tiles whose subtree is in memory, the most recently used last.
var _open: Dictionary = {}
## By file: when one that could not be read is next tried.
var _retry_ms: Dictionary = {}
## Its keys are the paths that the log has named.
var _logged: Dictionary = {}


func _init(terrain: Node3D) -> void:
	_terrain = terrain


## Those whose box reaches into [param area], which is x and z in the terrain's own space.
func in_area(area: Rect2) -> Array[Tileset.Tile]:
	found_all = true
	var found: Array[Tileset.Tile] = []
	var pending: Array[Tileset.Tile] = [_root]
	while pending:
		var tile: Tileset.Tile = pending.pop_back()
		if tile.subtree and not _open_subtree(tile):
			found_all = false
			continue
		if not tile.children:
			found.append(tile)
		for child: Tileset.Tile in tile.children:
			if area.intersects(Rect2(child.box.position.x, child.box.position.z, child.box.size.x, child.box.size.z)):
				pending.append(child)
	while _open.size() > _KEPT_SUBTREES:
		var oldest: Tileset.Tile = _open.keys()[0]
		oldest.forget_subtree()
		_open.erase(oldest)
	return found


## Calls [param reader] unless the file has failed a moment ago, and reports it if that gives nothing.
func try_reading(file: String, archive: String, reader: Callable) -> Variant:
	if Time.get_ticks_msec() < _retry_ms.get(file, 0):
		return null
	var result: Variant = reader.call()
	if result:
		return result
	var path: String = Data.path_of(_folder, file, archive)
	Tileset.report(_terrain, path, not _logged.has(path))
	_logged[path] = null
	_retry_ms[file] = Time.get_ticks_msec() + _RETRY_MS
	return null


func _open_subtree(tile: Tileset.Tile) -> bool:
	if not _open.erase(tile):
		var root: Tileset.Tile = try_reading(tile.subtree, tile.subtree_archive, Tileset.read_subtree.bind(_folder, tile))
		if root == null:
			return false
		tile.adopt(root)
	_open[tile] = null
	return true
