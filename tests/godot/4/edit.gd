# In the editor, beside a terrain: moves the editor's camera, prints what the first model draws, and saves the scene.
@tool
extends Node

@export var places: PackedVector3Array


func _ready():
	var editor = Engine.get_singleton("EditorInterface")
	var scatter = get_node("../Terrain/Scatter/Model1")
	for place in places:
		for frame in 10:
			editor.get_editor_viewport_3d().get_camera_3d().global_position = place
			await get_tree().process_frame
		while not scatter.is_complete():
			await get_tree().process_frame
		var batches = scatter.get_children().filter(func(batch): return batch.visible)
		print("draws ", " ".join(batches.map(func(batch): return batch.name)))
	editor.mark_scene_as_unsaved()
	editor.save_scene_as(owner.scene_file_path, false)
	get_tree().quit()
