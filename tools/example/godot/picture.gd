## Draws the example game into a JPEG, which is its first argument. Two more, each X,Y,Z, put the camera at one place
## and aim it at the other; without them, the picture is what the player first sees.
extends SceneTree


func _init() -> void:
	_draw.call_deferred()


func _draw() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	RenderingServer.render_loop_enabled = false
	var game: Node3D = load("res://main.tscn").instantiate()
	root.add_child(game)
	game.get_node("Walk").hide()
	game.get_node("Keys").hide()
	if arguments.size() > 1:
		game.get_node("Counters").hide()
		game.get_node("Walker/Camera").look_at_from_position(_point(arguments[1]), _point(arguments[2]))
		game.get_node("Terrain").load_now()
	for tick: int in 30:
		await physics_frame
	# The counters show the frame before.
	for frame: int in 3:
		await process_frame
		RenderingServer.force_draw()
	root.get_texture().get_image().save_jpg(arguments[0], 0.88)
	quit()


func _point(text: String) -> Vector3:
	var numbers: PackedFloat64Array = text.split_floats(",")
	return Vector3(numbers[0], numbers[1], numbers[2])
