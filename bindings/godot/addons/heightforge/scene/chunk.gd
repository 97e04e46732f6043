# A chunk of terrain, which wears the material that blends its paint at each pixel.
@tool
extends MeshInstance3D

const Layers := preload("layers.gd")

@export_storage var ground_layers: Layers
@export_storage var paint: Dictionary
@export_storage var occlusion: Texture2D


func _ready() -> void:
	ground_layers.changed.connect(_dress)
	_dress()


func _validate_property(property: Dictionary) -> void:
	# It is made afresh from the paint, so a scene that shows this one must not save it.
	if property.name == "material_override":
		property.usage &= ~PROPERTY_USAGE_STORAGE


func _dress() -> void:
	var material := ground_layers.new_material()
	for uniform: String in ["ids", "weights"]:
		var image := Image.create_from_data(paint.size.x, paint.size.y, false, Image.FORMAT_RGBA8, paint[uniform])
		material.set_shader_parameter(uniform, ImageTexture.create_from_image(image))
	material.set_shader_parameter("corner", paint.corner)
	material.set_shader_parameter("spacing", paint.spacing)
	material.set_shader_parameter("mesh_origin", position)
	material.set_shader_parameter("occlusion", occlusion)
	material_override = material
