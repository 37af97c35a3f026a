# Draws each entry of shots.json into shotN.png, and lists in grounds.json what a ray from the camera hits.
extends SceneTree


func _init():
	_shoot.call_deferred()


func _shoot():
	var grounds = []
	for shot in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		var pivot = Node3D.new()
		var terrain = load("res://%s/shaders/godot4/terrain.tscn" % shot.folder).instantiate()
		var camera = Camera3D.new()
		camera.set_orthogonal(90, shot.eye - 100, shot.eye + 100)
		camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(60, shot.eye, 45))
		pivot.add_child(terrain)
		pivot.add_child(camera)
		root.add_child(pivot)
		camera.make_current()
		if shot.moved:
			pivot.transform = Transform3D(Basis(Vector3.UP, 2), Vector3(310, 47, -123))
		if shot.palette:
			terrain.set_palette("default", shot.palette, shot.share)
		await physics_frame
		for frame in 2:
			await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png("res://shot%d.png" % grounds.size())
		var ray = PhysicsRayQueryParameters3D.create(camera.global_position, camera.global_position + Vector3.DOWN * 200)
		var hit = root.world_3d.direct_space_state.intersect_ray(ray)
		grounds.append(hit.position.y if hit else null)
		pivot.free()
	FileAccess.open("res://grounds.json", FileAccess.WRITE).store_string(JSON.stringify(grounds))
	print("done")
	quit()
