## The colliders of one scattered model's instances. Areas are x and z, and all is in the terrain's own space.
extends RefCounted

const Data := preload("data.gd")
const ScatterFiles := preload("scatter_files.gd")

var _files: ScatterFiles
## The triangles of all its colliders at a scale of 1, clockwise from outside as Godot has them.
var _faces := PackedVector3Array()
## Which all instances share. A cylinder has none.
var _shapes: Array[Shape3D] = []
## Of any point of those from the foot.
var _reach_m: float = 0
var _box: AABB


func _init(files: ScatterFiles) -> void:
	_files = files
	for collider: Dictionary in files.entry.get("colliders", []):
		var points := PackedVector3Array(collider.points.map(Data.vector_of))
		var faces := PackedVector3Array(collider.triangles.map(func(index: int) -> Vector3: return points[index]))
		faces.reverse()
		for point: Vector3 in points:
			_reach_m = maxf(_reach_m, point.length())
			_box = _box.expand(point)
		_faces.append_array(faces)
		if collider.shape == "mesh":
			_shapes.append(ConcavePolygonShape3D.new())
			_shapes[-1].set_faces(faces)
		elif collider.shape != "cylinder":
			_shapes.append(ConvexPolygonShape3D.new())
			_shapes[-1].points = points


## Those of the instances that reach into [param area].
func shapes_in(area: Rect2) -> Array[CollisionShape3D]:
	var nodes: Array[CollisionShape3D] = []
	for each: Transform3D in _reaching_into(area):
		if _shapes.is_empty():
			nodes.append(_cylinder_of(each))
		for shape: Shape3D in _shapes:
			nodes.append(CollisionShape3D.new())
			nodes[-1].shape = shape
			nodes[-1].transform = each
	return nodes


## The corners of the triangles of those colliders.
func faces_in(area: Rect2) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for each: Transform3D in _reaching_into(area):
		faces.append_array(each * _faces)
	return faces


## A building must stop a body even where its origin is far off.
func _reaching_into(area: Rect2) -> Array[Transform3D]:
	if _faces.is_empty():
		return []
	return _files.transforms_in(area.grow(_reach_m * _files.entry.scale[1])).filter(func(each: Transform3D) -> bool:
		var box: AABB = each * _box
		return area.intersects(Rect2(box.position.x, box.position.z, box.size.x, box.size.z)))


## It has its own size, since Godot's physics does not scale a round shape in every kind of contact.
func _cylinder_of(each: Transform3D) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	var size: float = each.basis.y.length()
	node.shape = CylinderShape3D.new()
	node.shape.radius = _files.entry.collision_radius_m * size
	node.shape.height = _box.size.y * size
	node.transform = Transform3D(each.basis.orthonormalized(), each * (Vector3.UP * _box.get_center().y))
	return node
