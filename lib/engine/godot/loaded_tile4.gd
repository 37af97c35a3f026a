## A tile in memory, with its meshes. Its children are loaded, shown, morphed and freed together.
@tool
extends RefCounted

const LoadedTile := preload("loaded_tile.gd")
const Tileset := preload("tileset.gd")
const TileLoad := preload("tile_load.gd")
const TileMaterials := preload("tile_materials.gd")

## Of a morph, the part in which vertices move.
const _VERTEX_SHARE: float = 0.5

var tile: Tileset.Tile
## Empty unless they are in memory.
var children: Array[LoadedTile]
## The load of its children, while that lasts.
var loading: TileLoad
var failures: int
var retry_ms: int
## From the nearest camera.
var distance_m: float
## How many pixels its geometric error covers.
var screen_space_error: float
## For the memory budget: its screen-space error, but always below its parent's priority.
var priority: float
var should_refine: bool
## Whether its children are shown in its place.
var is_refined: bool

## Null above the root.
var _ground: MeshInstance3D
var _sheets: Array = []
## The roads' textures. They are children of the ground, and morph with it.
var _decals: Array = []
var _origin: Vector3
var _materials: TileMaterials
## From 0, where the children have their own shape, to 1, where they can give way to this tile unseen.
var _morph: float


## [param instances] are those of the ground and then of its sheets. What stands above the root has none.
func _init(of: Tileset.Tile, instances: Array = [], materials: TileMaterials = null) -> void:
	tile = of
	_materials = materials
	if not instances:
		return
	_ground = instances[0]
	_origin = _ground.position
	_ground.cast_shadow = int(materials.casts_shadows) as GeometryInstance3D.ShadowCastingSetting
	_place(0, 0)
	for sheet: MeshInstance3D in instances.slice(1):
		sheet.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		if sheet.mesh.resource_name.begins_with("road"):
			sheet.position = Vector3.ZERO
			sheet.visible = true
			_ground.add_child(sheet)
			_decals.append(sheet)
		else:
			sheet.material_override = materials.source_named(sheet.mesh.resource_name)
			_sheets.append(sheet)
	_take_materials("")


func free_meshes() -> void:
	for instance: MeshInstance3D in [_ground] + _sheets:
		instance.free()


func is_loading_below() -> bool:
	return loading != null or children.any(func(child: LoadedTile) -> bool: return child.is_loading_below())


## Refines, morphs and coarsens, and says whether all is at rest. [param step] is the share of a morph that has passed.
## Seams stay closed only while siblings morph together and none is refined, so each level waits for the one before.
func advance(step: float, maximum_screen_space_error: float) -> bool:
	var morphs: bool = step < INF and _ground != null
	if not is_refined:
		if not (should_refine and children):
			return true
		_set_refined(true)
		if morphs:
			_set_morph(1)
			return false
	if not morphs:
		_set_morph(0)
	if _morph == 0:
		var is_still: bool = true
		for child: LoadedTile in children:
			if child.children:
				is_still = child.advance(step, maximum_screen_space_error) and is_still
		if should_refine or not is_still:
			return is_still
	if not should_refine and (_morph == 1 or not morphs):
		_set_morph(0)
		_set_refined(false)
		return not morphs
	# A morph hurries when it is overdue, as after a jump of the camera.
	var excess: float = screen_space_error / maximum_screen_space_error
	var haste: float = clampf(excess if should_refine else 1 / maxf(excess, 0.01), 1, 100)
	_set_morph(move_toward(_morph, 0 if should_refine else 1, step * haste * haste))
	return false


func _set_refined(refined: bool) -> void:
	is_refined = refined
	if _ground:
		_ground.visible = not refined
	for child: LoadedTile in children:
		child._ground.visible = refined
	_hand_over_sheets(refined)


## Water that was drawn twice would show, so the sheets change at once: the parent's stay while the ground morphs.
func _hand_over_sheets(to_children: bool) -> void:
	for sheet: MeshInstance3D in _sheets:
		sheet.visible = not to_children
	for child: LoadedTile in children:
		for sheet: MeshInstance3D in child._sheets:
			sheet.visible = to_children


## First the children's vertices go to the parent's surface. Their edges still cut across its creases, which leaves half
## of the difference. So the parent then rises through them, and they sink under it. One of the two is always in place.
func _set_morph(morph: float) -> void:
	if morph == _morph:
		return
	var handover: float = remap(maxf(morph, _VERTEX_SHARE), _VERTEX_SHARE, 1, -1, 1)
	var depth_m: float = 2 * tile.geometric_error_m
	# Slow where they pass each other, since most of the two surfaces are close.
	var sunk_m: float = depth_m * pow(absf(handover), 3)
	_ground.visible = morph > _VERTEX_SHARE
	_place(sunk_m if morph > _VERTEX_SHARE and handover < 0 else 0.0, 0)
	_hand_over_sheets(morph == 0)
	for child: LoadedTile in children:
		if morph == 0 or _morph == 0:
			child._take_materials(tile.file if morph > 0 else "")
		for mesh: MeshInstance3D in [child._ground] + child._decals:
			mesh.material_override.set_shader_parameter(&"u_morph", minf(morph / _VERTEX_SHARE, 1))
		child._place(sunk_m if handover > 0 else 0.0, depth_m if morph > 0 else 0.0)
	_morph = morph


## [param parent] names the tile that it morphs to, if it does.
func _take_materials(parent: String) -> void:
	_ground.material_override = _materials.copy_for(tile.extras.get("material", "terrain"), tile.maps, parent)
	for decal: MeshInstance3D in _decals:
		decal.material_override = _materials.copy_for(decal.mesh.resource_name, {}, parent)


## Godot culls the ground by the tileset's box, so that `terrabake check` can tell what a frame will draw.
func _place(sunk_m: float, margin_m: float) -> void:
	var margin := Vector3(0, margin_m, 0)
	_ground.position = _origin + Vector3.DOWN * sunk_m
	_ground.custom_aabb = AABB(tile.box.position - _origin - margin, tile.box.size + 2 * margin)
