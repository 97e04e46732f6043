# The terrain's materials, which all its chunks share. Only their pixels are saved, since an import with no
# window cannot read an array of textures back.
@tool
extends Resource

@export_storage var pixels: Dictionary:
	set(value):
		pixels = value
		_textures.clear()
		emit_changed()

static var _shader: Shader

var _textures := {}


func new_material() -> ShaderMaterial:
	if _shader == null:
		_shader = Shader.new()
		_shader.code = HeightforgeSession.terrain_shader()
	if _textures.is_empty():
		var looks: PackedFloat32Array = pixels.looks
		var table := Image.create_from_data(looks.size() >> 2, 1, false, Image.FORMAT_RGBAF, looks.to_byte_array())
		_textures = {colors = _array(pixels.colors), surfaces = _array(pixels.surfaces), looks = ImageTexture.create_from_image(table)}
	var material := ShaderMaterial.new()
	material.shader = _shader
	for uniform: String in _textures:
		material.set_shader_parameter(uniform, _textures[uniform])
	return material


func _array(bytes: PackedByteArray) -> Texture2DArray:
	var images: Array[Image] = []
	var length: int = 4 * pixels.side * pixels.side
	for first in range(0, bytes.size(), length):
		images.append(Image.create_from_data(pixels.side, pixels.side, false, Image.FORMAT_RGBA8, bytes.slice(first, first + length)))
		images.back().generate_mipmaps()
	var array := Texture2DArray.new()
	array.create_from_images(images)
	return array
