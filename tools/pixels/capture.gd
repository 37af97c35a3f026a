# Draws Godot's standard material and each .gdshader that is named after "--", under one sun with shadows, so that Mesa
# can capture their programs. Each gets a uniform that names it there.
extends SceneTree


func _init() -> void:
	_draw_all.call_deferred()


func _draw_all() -> void:
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_COLOR
	world.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	for node: Node in [world, sun, Camera3D.new()]:
		root.add_child(node)
	var standard := StandardMaterial3D.new()
	standard.albedo_texture = ImageTexture.create_from_image(Image.create_empty(4, 4, false, Image.FORMAT_RGB8))
	_add(standard)
	for file: String in OS.get_cmdline_user_args():
		var material := ShaderMaterial.new()
		material.shader = Shader.new()
		material.shader.code = FileAccess.get_file_as_string(file) + "uniform float measured_%s;" % file.get_file().get_basename()
		_add(material)
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	quit()


func _add(material: Material) -> void:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.material_override = material
	box.position.z = -30
	root.add_child(box)
