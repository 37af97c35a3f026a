# Adds what `Scenery` in stage.hpp describes.
extends RefCounted


static func add(wanted, pivot, terrain, camera):
	var environment = Environment.new()
	camera.environment = environment
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	environment.ambient_light_energy = wanted.ambient
	if wanted.sun > 0:
		var sun = DirectionalLight3D.new()
		sun.basis = Basis.looking_at(-_vector(wanted.towards_sun), Vector3.RIGHT)
		sun.light_energy = wanted.sun
		sun.shadow_enabled = wanted.shadows
		sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
		sun.directional_shadow_max_distance = 300
		pivot.add_child(sun)
		# A terrain with a horizon map finds the sun by itself.
		if "sun" in terrain and not "ground_casts_shadows" in terrain:
			terrain.sun = sun
	if wanted.lamp:
		var lamp = OmniLight3D.new()
		lamp.position = _vector(wanted.lamp)
		lamp.light_color = Color("ffa040")
		lamp.light_energy = 20
		lamp.omni_range = 80
		pivot.add_child(lamp)
	if wanted.slab:
		var slab = MeshInstance3D.new()
		slab.mesh = BoxMesh.new()
		slab.mesh.size = Vector3(40, 1, 40)
		slab.position = _vector(wanted.slab)
		slab.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
		pivot.add_child(slab)
	if wanted.fog:
		environment.fog_enabled = true
		environment.fog_light_color = Color.BLUE
		environment.fog_density = 2 / wanted.fog
	if wanted.red_sky:
		var image = Image.create(8, 4, false, Image.FORMAT_RGB8)
		image.fill(Color.RED)
		environment.background_mode = Environment.BG_SKY
		# Godot dims reflections where there is no ambient light.
		environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
		environment.ambient_light_energy = 1
		environment.sky = Sky.new()
		environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
		environment.sky.sky_material = PanoramaSkyMaterial.new()
		environment.sky.sky_material.panorama = ImageTexture.create_from_image(image)
	if wanted.tone_mapping:
		environment.tonemap_mode = Environment.TONE_MAPPER_ACES
	if wanted.standard:
		var material = StandardMaterial3D.new()
		material.albedo_color = Color(wanted.standard[0], wanted.standard[1], wanted.standard[2])
		material.roughness = wanted.roughness
		for chunk in terrain.get_node("terrain").get_children():
			chunk.material_override = material


static func _vector(numbers):
	return Vector3(numbers[0], numbers[1], numbers[2])
