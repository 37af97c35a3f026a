# The trials of how scattered models look. The ground and the sky are magenta, and ground in shadow is blue.
extends "res://fly.gd"

# That of 720 rows at 60 degrees.
const FOCAL_PIXELS = 623.5


# At each camera, the first model as the terrain draws it, and then the artist's file at the same places.
func _likeness(trial):
	_light(trial)
	var scatter = _terrain.get_node("Scatter/Model1")
	# Its small picture has so narrow a field that the zoom is at its most.
	scatter.detail = 0.5
	var whole = _add_whole(trial.model, scatter.transforms_in(Rect2(0, 0, 1e5, 1e5)))
	var pairs = []
	# With fog, the first frame has no sky.
	await _frame()
	for place in trial.cameras:
		_stand(place)
		var pair = {}
		for key in ["drawn", "whole"]:
			scatter.visible = key == "drawn"
			whole.visible = key == "whole"
			_terrain.load_now()
			_paint_ground(trial)
			await _frame()
			pair[key] = _measure(_picture())
			if trial.has("picture"):
				_picture().save_png("%s/%s%d_%s.png" % [_home, trial.picture, pairs.size(), key])
		pairs.append(pair)
	return pairs


# The picture is taken from one place, while the camera that models are chosen for walks through the others.
func _approach(trial):
	_light(trial)
	_paint_ground(trial)
	var viewer = _add_viewer()
	var steps = []
	var before
	for place in trial.viewers:
		viewer.position = _terrain.to_global(Vector3(place[0], place[1], place[2]))
		if before == null:
			_terrain.load_now()
		await _frame()
		var picture = _picture()
		var batches = _terrain.get_node("Scatter/Model1").get_children().filter(func(batch): return batch.visible)
		steps.append({
			"cover": _measure(picture).cover,
			"changed": _changes_by_row(before if before else picture, picture).reduce(func(a, b): return a + b),
			"batches": batches.map(func(batch): return batch.name),
		})
		before = picture
	return steps


# How many pixels of each row differ between two times on the terrain's clock.
func _sway(trial):
	_light(trial)
	_paint_ground(trial)
	_add_viewer().position = Vector3(trial.viewer[0], trial.viewer[1], trial.viewer[2])
	_terrain.load_now()
	var pictures = []
	for time in trial.times:
		_set_time(time)
		await _frame()
		pictures.append(_picture())
	return _changes_by_row(pictures[0], pictures[1])


# A camera's picture when the models are chosen for it alone, for another alone, and for both.
func _split(trial):
	_light(trial)
	_paint_ground(trial)
	var other = _add_viewer()
	other.position = Vector3(trial.viewer[0], trial.viewer[1], trial.viewer[2])
	var pictures = []
	for cameras in [[_camera], [other], [other, _camera]]:
		_terrain.cameras.assign(cameras)
		_terrain.load_now()
		await _frame()
		pictures.append(_picture())
	return pictures.map(func(picture): return _changes_by_row(pictures[0], picture).reduce(func(a, b): return a + b))


func _add_viewer():
	var viewer = Camera3D.new()
	viewer.fov = 60
	_viewport.add_child(viewer)
	_terrain.cameras.assign([viewer])
	return viewer


func _set_time(seconds):
	for material in _terrain.other_materials:
		material.set_shader_parameter("u_time_rate", 0.0)
		material.set_shader_parameter("u_time", seconds)


func _light(trial):
	_set_time(0.0)
	_viewport.transparent_bg = false
	_camera.fov = rad_to_deg(2 * atan(_viewport.size.y / 2.0 / FOCAL_PIXELS))
	_camera.near = 1
	var air = Environment.new()
	_camera.environment = air
	air.background_mode = Environment.BG_COLOR
	air.background_color = Color.MAGENTA
	air.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	air.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	air.ambient_light_color = Color.BLUE if trial.get("shadows") else Color(0.5, 0.5, 0.5)
	air.fog_enabled = trial.has("fog_density")
	air.fog_density = trial.get("fog_density", 0)
	air.fog_light_color = Color.WHITE
	air.fog_sky_affect = 0
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-40, -135, 0)
	sun.shadow_enabled = trial.get("shadows", false)
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	sun.directional_shadow_max_distance = 300
	_terrain.add_child(sun)


func _paint_ground(trial):
	var paint = StandardMaterial3D.new()
	paint.albedo_color = Color.MAGENTA
	paint.disable_fog = true
	if not trial.get("shadows"):
		paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	for ground in _terrain.find_children("*", "MeshInstance3D", true, false):
		ground.material_override = paint


# With Godot's own materials. Without mipmaps, its cut-outs cover as much at any distance.
func _add_whole(file, transforms):
	var whole = Node3D.new()
	_terrain.add_child(whole)
	var scene = load(file).instantiate()
	root.add_child(scene)
	for part in scene.find_children("*", "MeshInstance3D"):
		var mesh = ArrayMesh.new()
		for surface in part.mesh.get_surface_count():
			var arrays = part.mesh.surface_get_arrays(surface)
			# The Compatibility renderer multiplies vertex colours as sRGB, and glTF's are linear.
			if arrays[Mesh.ARRAY_COLOR] != null:
				arrays[Mesh.ARRAY_COLOR] = PackedColorArray(Array(arrays[Mesh.ARRAY_COLOR]).map(func(colour): return colour.linear_to_srgb()))
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
			mesh.surface_set_material(surface, part.mesh.surface_get_material(surface))
			mesh.surface_get_material(surface).texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR
		var batch = MultiMeshInstance3D.new()
		batch.multimesh = MultiMesh.new()
		batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		batch.multimesh.mesh = mesh
		batch.multimesh.instance_count = transforms.size()
		for i in transforms.size():
			batch.multimesh.set_instance_transform(i, transforms[i] * part.global_transform)
		whole.add_child(batch)
	scene.free()
	return whole


# The pixels of the models and the sum of their colours in linear light, and the pixels of ground in shadow.
func _measure(picture):
	picture.convert(Image.FORMAT_RGB8)
	var bytes = picture.get_data()
	var cover = 0
	var shade = 0
	var sum = Vector3.ZERO
	for at in range(0, bytes.size(), 3):
		if bytes[at + 2] - bytes[at + 1] < 128:
			cover += 1
			var colour = Color8(bytes[at], bytes[at + 1], bytes[at + 2]).srgb_to_linear()
			sum += Vector3(colour.r, colour.g, colour.b)
		elif bytes[at] < 100:
			shade += 1
	return {"cover": cover, "shade": shade, "colour": [sum.x, sum.y, sum.z]}


func _changes_by_row(a, b):
	var rows = []
	for y in a.get_height():
		rows.append(range(a.get_width()).filter(func(x): return a.get_pixel(x, y) != b.get_pixel(x, y)).size())
	return rows
