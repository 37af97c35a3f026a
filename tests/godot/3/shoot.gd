# Draws each entry of shots.json into shotN.png, and lists in grounds.json what a ray from the camera hits.
# Those files are outside the pack, in the folder that HOME names.
extends SceneTree

var _home = OS.get_environment("HOME")
# Each shot loads its materials afresh, but a shader that is freed must be compiled again.
var _kept = []


func _init():
	call_deferred("_shoot")


func _shoot():
	var file = File.new()
	file.open(_home + "/shots.json", File.READ)
	var grounds = []
	var bodies = []
	VisualServer.set_default_clear_color(Color(0, 0, 0))
	for shot in JSON.parse(file.get_as_text()).result:
		var pivot = Spatial.new()
		var terrain = load("res://%s/shaders/godot3/terrain.tscn" % shot.folder).instance()
		var camera = Camera.new()
		camera.set_orthogonal(shot.depth, max(shot.eye - 100, 0.5), shot.eye + 100)
		camera.transform = Transform(Basis(Vector3.RIGHT, -PI / 2), Vector3(shot.centre[0], shot.eye, shot.centre[1]))
		pivot.add_child(terrain)
		pivot.add_child(camera)
		root.add_child(pivot)
		camera.make_current()
		if shot.moved:
			pivot.transform = Transform(Basis(Vector3.UP, 2), Vector3(310, 47, -123))
		if shot.palette:
			terrain.set_palette("default", shot.palette, shot.share)
		_direct(terrain, shot)
		if shot.scenery:
			load("res://scenery.gd").add(shot.scenery, pivot, terrain, camera)
			if shot.scenery.standard:
				_kept.append(terrain.get_node("terrain").get_child(0).material_override)
		yield(self, "physics_frame")
		for _frame in 2:
			yield(VisualServer, "frame_post_draw")
		var image = root.get_texture().get_data()
		image.flip_y()
		image.save_png(_home + "/shot%d.png" % grounds.size())
		var eye = camera.global_transform.origin
		var hit = root.world.direct_space_state.intersect_ray(eye, eye + Vector3.DOWN * 200)
		grounds.append(hit.position.y if hit else null)
		bodies.append(_count_bodies(terrain))
		pivot.free()
	file.open(_home + "/grounds.json", File.WRITE)
	file.store_string(JSON.print({"heights": grounds, "bodies": bodies}))
	file.close()
	print("done")
	quit()


func _direct(terrain, shot):
	for material in [terrain.material] + terrain.other_materials:
		_kept.append(material.shader)
		material.set_shader_param("u_time", shot.time)
		material.set_shader_param("u_time_rate", 0.0)
		if material.resource_path.get_file() == shot.material + ".tres":
			for chunk in terrain.get_node("terrain").get_children():
				chunk.material_override = material
	var places = [[], []]
	for actor in shot.actors:
		for row in 2:
			places[row].append(terrain.to_global(Vector3(actor[2 * row], 0, actor[2 * row + 1])))
	if terrain.has_method("set_actors"):
		terrain.set_actors(places[0], places[1])


func _count_bodies(node):
	var count = 1 if node is StaticBody else 0
	for child in node.get_children():
		count += _count_bodies(child)
	return count
