## The root of terrain.tscn.
extends Node3D

## Where the chunks have their layers and their light.
@export var material: ShaderMaterial
## Gives each chunk a static body when the game starts.
@export var collision: bool = false
## The tints of the layers, by the palette's name.
@export var palettes: Dictionary = {}


func _ready() -> void:
	for mesh: MeshInstance3D in find_children("chunk_*", "MeshInstance3D"):
		if collision and mesh.visibility_range_begin == 0:
			mesh.create_trimesh_collision()
	set_notify_transform(true)
	_notification(NOTIFICATION_TRANSFORM_CHANGED)


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		material.set_shader_parameter("u_terrain_position", global_position)


## Tints the layers with one palette, or with [param share] of a second one blended in.
func set_palette(from: String, to: String = "", share: float = 0.0) -> void:
	var first: Array = palettes[from]
	var second: Array = palettes[to if to else from]
	for i: int in first.size():
		material.set_shader_parameter("u_tint%d" % (i + 1), first[i].lerp(second[i], share))
