@tool
# Gives the level's ground the material that blends its paint at each pixel.
extends Node

@export var material: ShaderMaterial
@export var looks: PackedFloat32Array


func _ready() -> void:
	var level: Node3D = get_parent()
	var table := Image.create_from_data(looks.size() >> 2, 1, false, Image.FORMAT_RGBAF, looks.to_byte_array())
	var texture := ImageTexture.create_from_image(table)
	var terrain := level.get_node_or_null("terrain")
	if terrain == null:
		return
	for chunk: MeshInstance3D in terrain.find_children("*", "MeshInstance3D", true, false):
		var own: ShaderMaterial = material.duplicate()
		own.set_shader_parameter("looks", texture)
		own.set_shader_parameter("mesh_origin", level.to_local(chunk.global_position))
		chunk.material_override = own
