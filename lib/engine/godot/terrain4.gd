## The root of terrain.tscn.
extends Node3D

//#if PIXEL_ERROR
## A tile's file or an archive is missing or damaged. A coarser tile stays in its place, and it is tried again.
@warning_ignore("unused_signal")
signal load_failed(file: String)

//#end
const Collision := preload("collision.gd")
const Ground := preload("ground.gd")
const Surface := preload("surface.gd")

## Where the chunks have their layers and their light.
@export var material: ShaderMaterial
## Gives the ground static bodies. It is read when the game starts.
@export var collision: bool = false
//#if PIXEL_ERROR
## How far around each of [member collision_bodies] the ground has them, in metres.
@export_range(1, 1000, 1, "or_greater") var collision_distance: float = @COLLISION_DISTANCE@
//#else
## How far around each of [member collision_bodies] the ground has them, in metres. At 0, all of it has from the start.
@export_range(0, 1000, 1, "or_greater") var collision_distance: float = @COLLISION_DISTANCE@
//#end
## Without any, it is the camera and every character, rigid body and physical bone.
@export var collision_bodies: Array[Node3D] = []
## The tints of the layers, by the palette's name.
@export var palettes: Dictionary = {}
## Those of the water, the grass and the rest.
@export var other_materials: Array = []
## How a palette changes the colours of each of those, by its name.
@export var palette_shifts: Dictionary = {}
//#if FOLLOWS_SUN
//#if FINDS_SUN
## The light that the hills cast shadows from. Without one, it is the brightest that shines down.
//#else
## The light whose direction, colour and energy the terrain follows.
//#end
@export var sun: DirectionalLight3D
//#end
//#if HORIZON
## Draws the ground into the shadow maps too, so that the hills also shade the game's own things. It is read at the start.
@export var ground_casts_shadows: bool = false
//#end
//#if PIXEL_ERROR
## A tile gives way to its children when its error would cover more pixels than this, on a screen of 720 rows.
@export_range(0.25, 16, 0.01, "or_greater") var pixel_error: float = @PIXEL_ERROR@
## For the tiles' meshes and maps. Where they would need more, those that matter least stay coarser.
@export_range(1, 1000, 1, "or_greater") var memory_budget_mb: float = 64.0
## How long a tile takes to change between its parent's shape and its own.
@export_range(0, 2, 0.01) var morph_seconds: float = 0.4
//#end
## Those that tiles, models and colliders are loaded for, as in a split screen. Without any, it is the viewport's.
@export var cameras: Array[Camera3D] = []
## What the scripts load, since an export of chosen scenes takes only what a scene lists.
@export var baked_resources: Array = []

## For the terrain's other scripts.
//#if PIXEL_ERROR
var baked_ground := Ground.new(self)
//#else
var baked_ground := Ground.new()
//#end

var _collision: Collision
//#if FINDS_SUN
var _lights: Array[Node] = []
var _next_search_ms: int = 0
//#end
//#if ACTOR_COUNT
var _actors: ImageTexture
//#end


func _ready() -> void:
//#if PIXEL_ERROR
	if collision:
//#else
	if collision and collision_distance <= 0:
		for mesh: MeshInstance3D in find_children("chunk_*", "MeshInstance3D"):
			if mesh.is_in_group(&"terrabake_ground"):
				_add_body(mesh)
	elif collision:
//#end
		_collision = Collision.new(baked_ground)
		add_child(_collision)
//#if HORIZON
	for mesh: MeshInstance3D in find_children("chunk_*", "MeshInstance3D"):
		mesh.cast_shadow = int(ground_casts_shadows) as GeometryInstance3D.ShadowCastingSetting
//#end
	set_notify_transform(true)
	_notification(NOTIFICATION_TRANSFORM_CHANGED)
//#if PIXEL_ERROR
//#else


func _add_body(mesh: MeshInstance3D) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = ConcavePolygonShape3D.new()
	shape.shape.set_faces(baked_ground.faces_of(mesh.name))
	var body := StaticBody3D.new()
	body.name = mesh.name + "_col"
	body.add_child(shape)
	mesh.add_child(body)
//#end


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		for each: ShaderMaterial in _shaded([material] + other_materials):
			each.set_shader_parameter("u_terrain_position", global_position)
//#if FOLLOWS_SUN


func _process(_delta: float) -> void:
	var source: DirectionalLight3D = sun if is_instance_valid(sun) else null
//#if FINDS_SUN
	source = source if source else _brightest_light()
//#end
	if source == null or not source.is_inside_tree():
		return
	var towards: Vector3 = (global_basis.inverse() * source.global_basis.z).normalized()
	# The shaders work on sRGB values.
	var light: Color = source.light_color * pow(source.light_energy if source.is_visible_in_tree() else 0.0, 1 / 2.2)
	for each: ShaderMaterial in _shaded([material] + other_materials):
		each.set_shader_parameter("u_sun_direction", towards)
		each.set_shader_parameter("u_sun_color", Vector3(light.r, light.g, light.b))
		each.set_shader_parameter("u_terrain_east", global_basis.x / global_basis.x.length_squared())
//#if FINDS_SUN


## A search goes through the whole scene, so it is seldom made again once there is a light.
func _brightest_light() -> DirectionalLight3D:
	if Time.get_ticks_msec() >= _next_search_ms:
		_lights = get_viewport().find_children("*", "DirectionalLight3D", true, false)
		_next_search_ms = Time.get_ticks_msec() + (10000 if _lights else 500)
	var brightest: DirectionalLight3D
	var most: float = 0
	for light: Variant in _lights:
		if not is_instance_valid(light):
			_next_search_ms = 0
		elif light.is_visible_in_tree():
			var energy: float = light.light_energy * (1.0 if light.global_basis.z.y > -0.03 else 0.001)
			brightest = light if energy > most else brightest
			most = maxf(most, energy)
	return brightest
//#end
//#end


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


## The corners of the finest triangles and of the models' colliders over and under [param area], and of some around it,
## for a navigation bake. Both are in world space.
func faces_in(area: AABB) -> PackedVector3Array:
	var local: AABB = _to_world().affine_inverse() * area
	var faces := PackedVector3Array()
	for chunk: Vector2i in baked_ground.chunks_in(local.position.x, local.position.z, local.end.x, local.end.z):
		var surface: Surface = baked_ground.surface_of(chunk)
		if surface:
			var corner: Vector3 = local.position - surface.origin
			var own: PackedVector3Array = surface.faces_in(Rect2(corner.x, corner.z, local.size.x, local.size.z))
			faces.append_array(_to_world().translated_local(surface.origin) * own)
//#if SCATTER
	for scatter: Node in $Scatter.get_children():
		faces.append_array(_to_world() * scatter.faces_in(Rect2(local.position.x, local.position.z, local.size.x, local.size.z)))
//#end
	return faces


func _to_world() -> Transform3D:
	return global_transform if is_inside_tree() else transform


## Loads all that the cameras and the bodies need before it returns. Call it behind a loading screen, or after a teleport.
func load_now() -> void:
//#if PIXEL_ERROR
	$Tiles.load_now()
//#end
//#if SCATTER
	for scatter: Node in $Scatter.get_children():
		scatter.load_now()
//#end
	if _collision:
		_collision.load_now()
//#if PIXEL_ERROR


## Whether the last frame had every tile and model that it needed, and no tile was morphing.
func is_complete() -> bool:
//#if SCATTER
	for scatter: Node in $Scatter.get_children():
		if not scatter.is_complete():
			return false
//#end
	return $Tiles.is_complete


## What counts against [member memory_budget_mb].
func memory_mb() -> float:
	return $Tiles.memory_bytes() / 1e6
//#end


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
//#if ACTOR_COUNT


## Takes the global places of up to @ACTOR_COUNT@ actors, and of where their trails start.
func set_actors(places: Array, starts: Array = []) -> void:
	var bytes := PackedByteArray()
	for i: int in 40:
		var slot: int = i % 20
		var steps := Vector3.ZERO
		if slot < min(places.size(), @ACTOR_COUNT@):
			var place: Vector3 = to_local(starts[slot] if i >= 20 and slot < starts.size() else places[slot])
			steps = (place - Vector3.ONE * @ACTOR_START@) / @ACTOR_SPAN@ * 65536
		for step: float in [steps.x, steps.z]:
			var whole: int = int(round(clamp(step, 0, 65535)))
			bytes.append(whole >> 8)
			bytes.append(whole & 255)
	var image := Image.create_from_data(20, 2, false, Image.FORMAT_RGBA8, bytes)
	if _actors != null:
		_actors.update(image)
		return
	_actors = ImageTexture.create_from_image(image)
	for each: ShaderMaterial in _shaded(other_materials):
		each.set_shader_parameter("u_actors", _actors)
//#end
