# Draws each entry of shots.json into shotN.png, and lists in grounds.json what a ray from the camera hits.
extends SceneTree


func _init():
	call_deferred("_shoot")


func _shoot():
	var file = File.new()
	file.open("res://shots.json", File.READ)
	var grounds = []
	for shot in JSON.parse(file.get_as_text()).result:
		var pivot = Spatial.new()
		var terrain = load("res://%s/shaders/godot3/terrain.tscn" % shot.folder).instance()
		var camera = Camera.new()
		camera.set_orthogonal(90, shot.eye - 100, shot.eye + 100)
		camera.transform = Transform(Basis(Vector3.RIGHT, -PI / 2), Vector3(60, shot.eye, 45))
		pivot.add_child(terrain)
		pivot.add_child(camera)
		root.add_child(pivot)
		camera.make_current()
		if shot.moved:
			pivot.transform = Transform(Basis(Vector3.UP, 2), Vector3(310, 47, -123))
		if shot.palette:
			terrain.set_palette("default", shot.palette, shot.share)
		yield(self, "physics_frame")
		for _frame in 2:
			yield(VisualServer, "frame_post_draw")
		var image = root.get_texture().get_data()
		image.flip_y()
		image.save_png("res://shot%d.png" % grounds.size())
		var eye = camera.global_transform.origin
		var hit = root.world.direct_space_state.intersect_ray(eye, eye + Vector3.DOWN * 200)
		grounds.append(hit.position.y if hit else null)
		pivot.free()
	file.open("res://grounds.json", File.WRITE)
	file.store_string(JSON.print(grounds))
	file.close()
	print("done")
	quit()
