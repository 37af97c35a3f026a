## The root of terrain.tscn.
extends Node3D

const Collision := preload("collision.gd")
const Ground := preload("ground.gd")
const Surface := preload("surface.gd")

## Where the chunks have their layers and their light.
@export var material: ShaderMaterial
## Gives the ground static bodies. It is read when the game starts.
@export var collision: bool = false
## How far around each of [member collision_bodies] the ground has them, in metres. At 0, all of it has from the start.
@export_range(0, 1000, 1, "or_greater") var collision_distance: float = 0.0
## Without any, it is the camera and every character, rigid body and physical bone.
@export var collision_bodies: Array[Node3D] = []
## The tints of the layers, by the palette's name.
@export var palettes: Dictionary = {}
## Those of the water, the grass and the rest.
@export var other_materials: Array = []
## How a palette changes the colours of each of those, by its name.
@export var palette_shifts: Dictionary = {}
## What the scripts load, since an export of chosen scenes takes only what a scene lists.
@export var baked_resources: Array = []

## For the terrain's other scripts.
var baked_ground := Ground.new(self)

var _collision: Collision


func _ready() -> void:
	if collision and collision_distance <= 0:
		for mesh: MeshInstance3D in find_children("chunk_*", "MeshInstance3D"):
			if mesh.is_in_group(&"terrabake_ground"):
				_add_body(mesh)
	elif collision:
		_collision = Collision.new(baked_ground)
		add_child(_collision)
	set_notify_transform(true)
	_notification(NOTIFICATION_TRANSFORM_CHANGED)


func _add_body(mesh: MeshInstance3D) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = ConcavePolygonShape3D.new()
	shape.shape.set_faces(baked_ground.faces_of(mesh.name))
	var body := StaticBody3D.new()
	body.name = mesh.name + "_col"
	body.add_child(shape)
	mesh.add_child(body)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		for each: ShaderMaterial in _shaded([material] + other_materials):
			each.set_shader_parameter("u_terrain_position", global_position)


## Of the finest mesh, over or under a place. Both are in world space. It is NAN off the map or over a hole.
func height_at(place: Vector3) -> float:
	var local: Vector3 = _to_world().affine_inverse() * place
	var surface: Surface = baked_ground.find(local.x, local.z)
	return (_to_world() * Vector3(local.x, surface.origin.y + surface.height(), local.z)).y if surface else NAN


## The one that lights the ground, and so smooth. It is zero off the map or over a hole.
func normal_at(place: Vector3) -> Vector3:
	var local: Vector3 = _to_world().affine_inverse() * place
	var surface: Surface = baked_ground.find(local.x, local.z)
	return (_to_world().basis * surface.normal()).normalized() if surface else Vector3.ZERO


## The one with the most weight, counted from 1. It is 0 off the map, over a hole, or if there are no layers.
func layer_at(place: Vector3) -> int:
	var local: Vector3 = _to_world().affine_inverse() * place
	return baked_ground.layer_at(local.x, local.z) if baked_ground.find(local.x, local.z) else 0


## The corners of the finest triangles over and under [param area], and of some around it, for a navigation bake.
## Both are in world space.
func faces_in(area: AABB) -> PackedVector3Array:
	var local: AABB = _to_world().affine_inverse() * area
	var faces := PackedVector3Array()
	for chunk: Vector2i in baked_ground.chunks_in(local.position.x, local.position.z, local.end.x, local.end.z):
		var surface: Surface = baked_ground.surface_of(chunk)
		if surface:
			var corner: Vector3 = local.position - surface.origin
			var own: PackedVector3Array = surface.faces_in(Rect2(corner.x, corner.z, local.size.x, local.size.z))
			faces.append_array(_to_world().translated_local(surface.origin) * own)
	return faces


func _to_world() -> Transform3D:
	return global_transform if is_inside_tree() else transform


## Loads all that the cameras and the bodies need before it returns. Call it behind a loading screen, or after a teleport.
func load_now() -> void:
	if _collision:
		_collision.load_now()


## Tints the layers, water and grass with one palette, or with [param share] of a second one blended in.
func set_palette(from: String, to: String = "", share: float = 0.0) -> void:
	var first: Array = palettes[from]
	var second: Array = palettes[to if to else from]
	for i: int in first.size():
		for each: ShaderMaterial in _shaded([material] + other_materials):
			each.set_shader_parameter("u_tint%d" % (i + 1), first[i].lerp(second[i], share))
	for i: int in other_materials.size():
		var shift: Vector3 = _shift(from, i).lerp(_shift(to if to else from, i), share)
		if other_materials[i] is ShaderMaterial:
			other_materials[i].set_shader_parameter("u_palette_shift", shift)


## An export as a dedicated server has placeholders in the place of materials.
func _shaded(materials: Array) -> Array:
	return materials.filter(func(each: Variant) -> bool: return each is ShaderMaterial)


## A palette or a material that the game has added has none.
func _shift(palette: String, index: int) -> Vector3:
	var shifts: Array = palette_shifts.get(palette, [])
	return shifts[index] if index < shifts.size() else Vector3.ZERO
