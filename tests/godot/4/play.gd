# The trials of a game that is played: questions about the ground, bodies, paths, models and grass.
extends "res://forest.gd"


# Each answer in the terrain's own space.
func _queries(trial):
	var answers = []
	for place in trial.places:
		var at = _terrain.to_global(Vector3(place[0], 0, place[1]))
		var height = _terrain.height_at(at)
		var normal = (_terrain.global_basis.inverse() * _terrain.normal_at(at)).normalized()
		answers.append({
			"height": null if is_nan(height) else _terrain.to_local(Vector3(at.x, height, at.z)).y,
			"normal": [normal.x, normal.y, normal.z],
			"layer": _terrain.layer_at(at),
		})
	return answers


# A character is teleported to the start of each leg, and runs to its end under gravity. A crate stands far from it.
func _walk(trial):
	var body = _add_body(CharacterBody3D.new(), CapsuleShape3D.new())
	body.floor_max_angle = 1.4
	body.floor_snap_length = 2
	var crate = _add_body(RigidBody3D.new(), BoxShape3D.new())
	crate.freeze = true
	crate.position = Vector3(trial.crate[0], 500, trial.crate[1])
	_terrain.collision_bodies.append(body)
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var found = {"deepest": -INF, "steps": 0, "on_floor": 0, "bodies": 0, "short": 0.0}
	for leg in trial.legs:
		var goal = Vector3(leg[2], 0, leg[3])
		await physics_frame
		body.position = Vector3(leg[0], _terrain.height_at(Vector3(leg[0], 0, leg[1])) + 1.2, leg[1])
		body.velocity = Vector3.ZERO
		var way
		for step in 600:
			await process_frame
			way = (goal - body.position) * Vector3(1, 0, 1)
			if way.length() < 2:
				break
			body.velocity = way.normalized() * trial.speed + Vector3.UP * (minf(body.velocity.y, 0) - 20)
			body.move_and_slide()
			found.deepest = maxf(found.deepest, _terrain.height_at(body.position) - (body.position.y - 1))
			found.steps += 1
			found.on_floor += int(body.is_on_floor())
			found.bodies = maxi(found.bodies, _terrain.find_children("*", "StaticBody3D", true, false).size())
		found.short = maxf(found.short, way.length())
	found.under_crate = _hit(crate.position + Vector3.DOWN * 2, crate.position * Vector3(1, -1, 1)).size() > 0
	return found


# A car follows a road from its start to its end, over a deck at each of its bridges.
func _drive(trial):
	var road = _terrain.get_node("Paths/road1")
	var curve = road.curve
	var bridges = road.get_meta("bridges")
	for end in range(0, bridges.size(), 2):
		_add_deck(bridges[end], bridges[end + 1], road.get_meta("width"))
	var car = _add_car()
	car.look_at_from_position(curve.sample_baked(3) + Vector3.UP, curve.sample_baked(6) + Vector3.UP, Vector3.UP, true)
	_terrain.collision_bodies.append(car)
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var found = {"bridges": bridges.size() / 2, "left": INF, "aside": 0.0, "steps": 0, "on_all_wheels": 0, "jolt": 0.0}
	var wheels = car.find_children("*", "VehicleWheel3D", false, false)
	var rising = 0.0
	while found.left > 5 and found.steps < 180 * curve.get_baked_length() / trial.speed:
		await physics_frame
		var along = curve.get_closest_offset(car.position)
		var goal = car.to_local(curve.sample_baked(along + 5))
		car.steering = clampf(atan2(goal.x, goal.z), -0.7, 0.7)
		car.engine_force = clampf(600 * (trial.speed - car.linear_velocity.length()), -1500, 1500)
		found.left = curve.get_baked_length() - along
		found.aside = maxf(found.aside, ((curve.sample_baked(along) - car.position) * Vector3(1, 0, 1)).length())
		found.on_all_wheels += int(wheels.all(func(wheel): return wheel.is_in_contact()))
		found.steps += 1
		# The car is dropped at the start.
		found.jolt = maxf(found.jolt, absf(car.linear_velocity.y - rising) if found.steps > 90 else 0.0)
		rising = car.linear_velocity.y
	return found


func _add_car():
	var car = _add_body(VehicleBody3D.new(), BoxShape3D.new())
	car.mass = 800
	car.get_child(0).shape.size = Vector3(1.6, 0.5, 3.4)
	car.get_child(0).position.y = 0.3
	for place in [Vector3(-0.8, 0, 1.2), Vector3(0.8, 0, 1.2), Vector3(-0.8, 0, -1.2), Vector3(0.8, 0, -1.2)]:
		var wheel = VehicleWheel3D.new()
		wheel.position = place
		wheel.wheel_radius = 0.35
		wheel.suspension_stiffness = 40
		wheel.use_as_traction = true
		wheel.use_as_steering = place.z > 0
		car.add_child(wheel)
	return car


func _add_deck(from, to, width):
	var deck = _add_body(StaticBody3D.new(), BoxShape3D.new())
	deck.get_child(0).shape.size = Vector3(width, 0.4, from.distance_to(to) + 0.5)
	deck.get_child(0).position.y = -0.2
	deck.look_at_from_position((from + to) / 2, to)


# A path over a mesh baked from faces_in, and the triangles that a bake of the group would see.
func _navigation(trial):
	var faces = _terrain.faces_in(AABB(Vector3(0, -100, 0), Vector3(trial.size[0], 300, trial.size[1])))
	var region = await _add_region(faces)
	var ends = trial.ends.map(func(end): return _on_ground(Vector3(end[0], 0, end[1])))
	var path = NavigationServer3D.map_get_path(region.get_navigation_map(), ends[0], ends[1], true)
	var grouped = NavigationMesh.new()
	grouped.geometry_source_geometry_mode = NavigationMesh.SOURCE_GEOMETRY_GROUPS_EXPLICIT
	grouped.geometry_source_group_name = "terrabake_ground"
	var parsed = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(grouped, parsed, region)
	return {
		"faces": faces.size() / 3,
		"grouped": parsed.get_indices().size() / 3,
		"short": path[-1].distance_to(ends[1]) if path else INF,
	}


# For the one instance of each model: how near to its axis a path to its other side comes, how far short that ends, and
# how far from the axis a level ray meets it. All is in the terrain's own metres.
func _obstacles(trial):
	var area = Rect2(0, 0, trial.size[0], trial.size[1])
	var region = await _add_region(_terrain.faces_in(_terrain.global_transform * AABB(Vector3.ZERO, Vector3(area.size.x, 50, area.size.y))))
	var metre = _terrain.scale.x
	var found = []
	for scatter in _terrain.get_node("Scatter").get_children():
		var foot = _terrain.to_global(scatter.transforms_in(area)[0].origin)
		var way = _terrain.global_basis.x * trial.reach
		var path = NavigationServer3D.map_get_path(region.get_navigation_map(), _on_ground(foot - way), _on_ground(foot + way), true)
		var nearest = INF
		for i in path.size() - 1:
			var flat = [foot, path[i], path[i + 1]].map(func(at): return Vector2(at.x, at.z))
			nearest = minf(nearest, flat[0].distance_to(Geometry2D.get_closest_point_to_segment(flat[0], flat[1], flat[2])))
		var middle = foot + Vector3.UP * metre
		_camera.position = middle + way
		_terrain.load_now()
		for step in 2:
			await physics_frame
		var hit = _hit(middle + way, middle)
		found.append({
			"nearest": nearest / metre,
			"short": path[-1].distance_to(_on_ground(foot + way)) / metre,
			"hit": hit.position.distance_to(middle) / metre if hit else 0.0,
		})
	return found


# Each instance of the first model, and how far from its axis a level ray meets the one nearest to the camera.
func _models(trial):
	var all = _terrain.get_node("Scatter/Model1").transforms_in(Rect2(0, 0, trial.size[0], trial.size[1]))
	all.sort_custom(func(a, b): return a.origin.distance_to(_camera.position) < b.origin.distance_to(_camera.position))
	_terrain.load_now()
	for step in 2:
		await physics_frame
	var middle = all[0] * Vector3(0, 4, 0)
	var hit = _hit(middle + Vector3.RIGHT, middle)
	return {
		"matrices": all.map(func(each): return [each.origin, each.basis.x, each.basis.y].map(func(v): return [v.x, v.y, v.z])),
		"radius": hit.position.distance_to(middle) if hit else 0.0,
	}


# The roots of the tufts that are drawn at each camera.
func _tufts(trial):
	var visits = []
	for place in trial.cameras:
		await _views({"cameras": [place]})
		var roots = []
		for cell in _terrain.get_node("Grass").get_children().filter(func(each): return each.visible):
			for i in cell.multimesh.visible_instance_count:
				var at = cell.transform * cell.multimesh.get_instance_transform(i).origin
				roots.append([at.x, at.y, at.z])
		roots.sort()
		visits.append(roots)
	return visits


# The first tufts of the cell in whose middle each camera stands, as the nine numbers of their twelve bytes.
func _cells(trial):
	var cells = []
	for place in trial.cameras:
		await _views({"cameras": [place]})
		var under = _terrain.get_node("Grass").get_children().filter(func(each):
			var away = each.position + each.custom_aabb.get_center() - _camera.position
			return Vector2(away.x, away.z).length() < 0.01)
		var multimesh = under[0].multimesh
		var tufts = []
		for i in mini(multimesh.visible_instance_count, 32):
			var at = multimesh.get_instance_transform(i).origin
			var form = multimesh.get_instance_color(i)
			var look = multimesh.get_instance_custom_data(i)
			var root = [0, 1, 2].map(func(axis): return roundi((at[axis] / trial.box[axis] + 0.5) * 65535))
			tufts.append(root + [form.r8, form.g8, look.r8, look.g8, look.b8, look.a8])
		cells.append(tufts)
	return cells


# Makes each call of a game that also has a client, and drops a ball. Gives how high over the ground that comes to rest.
func _ball(trial):
	_terrain.set_palette("default")
	_terrain.set_actors([Vector3.ONE])
	_terrain.load_now()
	var ball = _add_body(RigidBody3D.new(), SphereShape3D.new())
	ball.lock_rotation = true
	ball.position = Vector3(trial.place[0], 0, trial.place[1])
	ball.position.y = _terrain.height_at(ball.position) + 2
	for step in 120:
		await physics_frame
	return {"over": ball.position.y - _terrain.height_at(ball.position), "drawn": _terrain.material != null}


# The files of the terrain in the pack, and whether the GPU holds each of its textures in a phone's compressed format.
func _pack(trial):
	await _frame()
	var textures = {}
	for material in [_terrain.material] + _terrain.other_materials:
		for uniform in material.shader.get_shader_uniform_list():
			var texture = material.get_shader_parameter(uniform.name)
			if texture is Texture2D:
				var format = RenderingServer.texture_get_format(texture.get_rid())
				textures[texture.resource_path.get_file()] = format >= Image.FORMAT_ETC and format <= Image.FORMAT_ASTC_4x4
	return {"files": _files_in("res://" + trial.folder), "textures": textures}


func _files_in(folder):
	var files = Array(DirAccess.get_files_at(folder))
	for inner in DirAccess.get_directories_at(folder):
		files.append_array(_files_in(folder.path_join(inner)))
	return files


# Once paths can be found in it.
func _add_region(faces):
	var source = NavigationMeshSourceGeometryData3D.new()
	source.add_faces(faces, Transform3D.IDENTITY)
	var mesh = NavigationMesh.new()
	mesh.agent_max_slope = 60
	mesh.agent_max_climb = 1
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	var region = NavigationRegion3D.new()
	region.navigation_mesh = mesh
	_viewport.add_child(region)
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var map = region.get_navigation_map()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO):
		await physics_frame
	return region


func _on_ground(place):
	return Vector3(place.x, _terrain.height_at(place), place.z)


func _add_body(body, shape):
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	_viewport.add_child(body)
	return body


func _hit(from, to):
	return _camera.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
