# Shows a model many times. Each chunk gets a MultiMesh for each of the model's meshes, so that Godot culls
# it and picks its level of detail, and a static body for each of the model's shapes.
@tool
extends Node3D

## The numbers of one instance: its position, its quaternion and its scale.
const STRIDE := 8

@export var model: PackedScene
@export_storage var chunks: Array[PackedFloat32Array]


func _ready() -> void:
	var original := model.instantiate()
	var parts := original.find_children("*", "MeshInstance3D")
	var shapes := [] if Engine.is_editor_hint() else original.find_children("*", "CollisionShape3D")
	for numbers in chunks:
		var places := _places(numbers)
		for part: MeshInstance3D in parts:
			add_child(_copies(part, places))
		for shape: CollisionShape3D in shapes:
			add_child(_body(shape, places))
	original.free()


static func _places(numbers: PackedFloat32Array) -> Array[Transform3D]:
	var places: Array[Transform3D] = []
	for first in range(0, numbers.size(), STRIDE):
		var own := numbers.slice(first, first + STRIDE)
		var turn := Basis(Quaternion(own[3], own[4], own[5], own[6]))
		places.append(Transform3D(turn * own[7], Vector3(own[0], own[1], own[2])))
	return places


static func _copies(part: MeshInstance3D, places: Array[Transform3D]) -> MultiMeshInstance3D:
	var copies := MultiMeshInstance3D.new()
	copies.multimesh = MultiMesh.new()
	copies.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	copies.multimesh.mesh = part.mesh
	copies.multimesh.instance_count = places.size()
	var within := _place_in_model(part)
	for index in places.size():
		copies.multimesh.set_instance_transform(index, places[index] * within)
	return copies


static func _body(shape: CollisionShape3D, places: Array[Transform3D]) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.set_meta("extras", shape.get_parent().get_meta("extras", {}))
	var within := _place_in_model(shape)
	for place in places:
		var slot := body.create_shape_owner(body)
		body.shape_owner_set_transform(slot, place * within)
		body.shape_owner_add_shape(slot, shape.shape)
	return body


static func _place_in_model(node: Node) -> Transform3D:
	return _place_in_model(node.get_parent()) * node.transform if node is Node3D else Transform3D()
