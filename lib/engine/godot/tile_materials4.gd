## The tiles' maps, and the copies of the terrain's materials that draw with them.
@tool
extends RefCounted

const Tileset := preload("tileset.gd")

## The terrain's `material`, and then its `other_materials`.
const _NAMES: Array[String] = [@MATERIAL_NAMES@]
## So many of the first are for the ground and its roads, and are copied.
const _GROUND_MATERIALS: int = @GROUND_MATERIALS@


class Map:
	## Null while it is being read.
	var texture: ImageTexture
	var users: int
	var bytes: int


class Copy:
	var material: WeakRef
	var tile_maps: Dictionary
	var source: String


## Of the maps that are held, or being read.
var bytes: int = 0
var casts_shadows: bool = true

var _sources: Array = []
## By file.
var _maps: Dictionary = {}
## By uniform, once one such map has been seen.
var _texel_bytes: Dictionary = {}
var _copies: Dictionary = {}
## By the material's name: the value that its copies have of each property.
var _values: Dictionary = {}


## What the tile's maps take, but for those in [param counted], to which it adds them.
func bytes_of(tile: Tileset.Tile, counted: Dictionary) -> int:
	var sum: int = 0
	for uniform: String in tile.maps:
		if not counted.has(tile.maps[uniform]):
			counted[tile.maps[uniform]] = null
			sum += _map_bytes(tile, uniform)
	return sum


## For [method bytes_of].
func held() -> Dictionary:
	return _maps.duplicate()


## Whether another load is reading one of its maps.
func is_awaited(tile: Tileset.Tile) -> bool:
	return tile.maps.values().any(func(file: String) -> bool: return _maps.has(file) and _maps[file].texture == null)


## Returns the maps that must be read: the archive of each, by its file.
func hold(tile: Tileset.Tile) -> Dictionary:
	var missing: Dictionary = {}
	for uniform: String in tile.maps:
		var file: String = tile.maps[uniform]
		if not _maps.has(file):
			_maps[file] = Map.new()
			_maps[file].bytes = _map_bytes(tile, uniform)
			bytes += _maps[file].bytes
			missing[file] = tile.extras.get("maps_archive", "")
		_maps[file].users += 1
	return missing


## [param textures] are by file.
func fill(tile: Tileset.Tile, textures: Dictionary) -> void:
	for uniform: String in tile.maps:
		var map: Map = _maps[tile.maps[uniform]]
		if map.texture == null:
			map.texture = textures[tile.maps[uniform]]
			_texel_bytes[uniform] = {Image.FORMAT_L8: 1, Image.FORMAT_LA8: 2}.get(map.texture.get_format(), 4)
			bytes += _map_bytes(tile, uniform) - map.bytes
			map.bytes = _map_bytes(tile, uniform)


func release(tile: Tileset.Tile) -> void:
	for file: String in tile.maps.values():
		_maps[file].users -= 1
		if _maps[file].users == 0:
			bytes -= _maps[file].bytes
			_maps.erase(file)


## Tiles share a copy where they can. Those that morph together name their [param parent], and get one to themselves:
## Godot's uniforms for each instance run out after a few dozen on phones.
func copy_for(source: String, maps: Dictionary, parent: String) -> ShaderMaterial:
	var key: Array = [source, maps, parent]
	var material: ShaderMaterial = _copies[key].material.get_ref() if _copies.has(key) else null
	if material:
		return material
	material = ShaderMaterial.new()
	var copy := Copy.new()
	copy.material = weakref(material)
	copy.tile_maps = maps
	copy.source = source
	_copies[key] = copy
	_apply(copy, _values[source])
	for uniform: String in maps:
		material.set_shader_parameter(uniform, _maps[maps[uniform]].texture)
	return material


## The terrain's own material of that name.
func source_named(name: String) -> Material:
	return _sources[_NAMES.find(name)]


## Passes on whatever a palette, the sun or the game has changed.
func follow(terrain: Node3D) -> void:
	_sources = [terrain.material] + terrain.other_materials
	casts_shadows = terrain.get(&"ground_casts_shadows") != false
	var changes: Dictionary = {}
	for i: int in _GROUND_MATERIALS:
		changes[_NAMES[i]] = _changes(_NAMES[i], _sources[i], terrain.global_position)
	for key: Array in _copies.keys():
		var copy: Copy = _copies[key]
		if copy.material.get_ref() == null:
			_copies.erase(key)
		elif changes[copy.source]:
			_apply(copy, changes[copy.source])


func _changes(name: String, source: ShaderMaterial, position: Vector3) -> Dictionary:
	var changes: Dictionary = {}
	if not _values.has(name) or _values[name].shader != source.shader:
		_values[name] = {"shader": source.shader, "next_pass": null, "render_priority": 0}
		changes.shader = source.shader
		for uniform: Dictionary in source.shader.get_shader_uniform_list():
			if uniform.name != "u_morph":
				_values[name]["shader_parameter/" + uniform.name] = null
	var values: Dictionary = _values[name]
	for property: String in values:
		# The terrain's own script does not run in the editor.
		var value: Variant = position if property == "shader_parameter/u_terrain_position" else source.get(property)
		if not is_same(value, values[property]):
			values[property] = value
			changes[property] = value
	return changes


func _apply(copy: Copy, values: Dictionary) -> void:
	var material: ShaderMaterial = copy.material.get_ref()
	for property: String in values:
		if not property.begins_with("shader_parameter/"):
			material.set(property, values[property])
		elif not copy.tile_maps.has(property.get_file()):
			material.set_shader_parameter(property.get_file(), values[property])


func _map_bytes(tile: Tileset.Tile, uniform: String) -> int:
	# Mipmaps add a third.
	return ceili(tile.extras.map_pixels[0] * tile.extras.map_pixels[1] * _texel_bytes.get(uniform, 4) * 4 / 3.0)
