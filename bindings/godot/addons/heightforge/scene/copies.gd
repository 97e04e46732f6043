# One body with a shape for each instance in a chunk of scatter, and no node for each.
extends StaticBody3D

@export_storage var shape: Shape3D
## Where the shape is in its model.
@export_storage var within: Transform3D
@export_storage var places: Array[Transform3D]


func _ready() -> void:
	for place in places:
		var slot := create_shape_owner(self)
		shape_owner_set_transform(slot, place * within)
		shape_owner_add_shape(slot, shape)
