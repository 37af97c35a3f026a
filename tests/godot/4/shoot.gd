# Draws each entry of shots.json into shotN.png, and lists in grounds.json what a ray from the camera hits.
# Those files are outside the pack, in the folder that HOME names.
extends SceneTree

var _home = OS.get_environment("HOME")
# Each shot loads its materials afresh, but a shader that is freed must be compiled again.
var _kept = []


func _init():
	_shoot.call_deferred()


func _shoot():
	var grounds = []
	var bodies = []
	RenderingServer.set_default_clear_color(Color(0, 0, 0))
	for shot in JSON.parse_string(FileAccess.get_file_as_string(_home + "/shots.json")):
		var pivot = Node3D.new()
		var terrain = load("res://%s/shaders/godot4/terrain.tscn" % shot.folder).instantiate()
		var camera = Camera3D.new()
		camera.set_orthogonal(shot.depth, max(shot.eye - 100, 0.5), shot.eye + 100)
		camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(shot.centre[0], shot.eye, shot.centre[1]))
		pivot.add_child(terrain)
		pivot.add_child(camera)
		root.add_child(pivot)
		camera.make_current()
		if shot.moved:
			pivot.transform = Transform3D(Basis(Vector3.UP, 2), Vector3(310, 47, -123))
		if shot.palette:
			terrain.set_palette("default", shot.palette, shot.share)
		_direct(terrain, shot)
		if shot.scenery:
			load("res://scenery.gd").add(shot.scenery, pivot, terrain, camera)
		await physics_frame
		for frame in 2:
			await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(_home + "/shot%d.png" % grounds.size())
		var ray = PhysicsRayQueryParameters3D.create(camera.global_position, camera.global_position + Vector3.DOWN * 200)
		var hit = root.world_3d.direct_space_state.intersect_ray(ray)
		grounds.append(hit.position.y if hit else null)
		bodies.append(_count_bodies(terrain))
		_keep_shaders(terrain)
		pivot.free()
	FileAccess.open(_home + "/grounds.json", FileAccess.WRITE).store_string(JSON.stringify({"heights": grounds, "bodies": bodies}))
	print("done")
	quit()


func _direct(terrain, shot):
	for material in [terrain.material] + terrain.other_materials:
		material.set_shader_parameter("u_time", shot.time)
		material.set_shader_parameter("u_time_rate", 0.0)
		if material.resource_path.get_file() == shot.material + ".tres":
			for chunk in terrain.get_node("terrain").get_children():
				chunk.material_override = material
	var places = [[], []]
	for actor in shot.actors:
		for row in 2:
			places[row].append(terrain.to_global(Vector3(actor[2 * row], 0, actor[2 * row + 1])))
	if terrain.has_method("set_actors"):
		terrain.set_actors(places[0], places[1])


func _keep_shaders(terrain):
	for material in [terrain.material] + terrain.other_materials:
		_kept.append(material.shader)
	for instance in terrain.find_children("*", "MeshInstance3D", true, false):
		for material in [instance.material_override, instance.mesh.surface_get_material(0)]:
			if material is BaseMaterial3D:
				_kept.append(material)


func _count_bodies(node):
	var count = 1 if node is StaticBody3D else 0
	for child in node.get_children():
		count += _count_bodies(child)
	return count
