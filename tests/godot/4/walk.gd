## Plays the main scene as a user would: it stands, and then holds the key W. Prints what it saw as JSON.
## Its argument is the picture to save.
extends SceneTree


func _init():
	_play.call_deferred()


func _draw_frames(count):
	for frame in count:
		await process_frame
		RenderingServer.force_draw()


func _play():
	RenderingServer.render_loop_enabled = false
	var game = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(game)
	var walker = game.get_node("Walker")
	for tick in 30:
		await physics_frame
	await _draw_frames(3)
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	game.get_node("Sun").shadow_enabled = false
	var counters = game.get_node("Counters").text
	await _draw_frames(1)
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0] + ".unshadowed.png")

	var start = walker.position
	var key = InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	for tick in 120:
		await physics_frame
	var terrain = game.get_node("Terrain")
	var seen = {
		"counters": counters,
		"keys": game.get_node("Keys").text,
		"walked_m": walker.position.distance_to(start),
		"over_ground_m": walker.position.y - terrain.height_at(walker.position),
	}

	# Into the western rim, at a slant.
	walker.position = Vector3(1.2, terrain.height_at(Vector3(1.2, 0, 50)), 50)
	walker.rotation.y = PI / 4
	for tick in 60:
		await physics_frame
	seen["at_rim_m"] = [walker.position.x, 50 - walker.position.z]
	print("SEEN ", JSON.stringify(seen))
	quit()
