# The materials that patches have given so far, and meshes that wear them.
@tool
extends RefCounted

var _materials: Array[StandardMaterial3D] = []


func add(keys: Dictionary) -> void:
	var material := StandardMaterial3D.new()
	material.resource_name = keys.name
	material.albedo_color = keys.color.linear_to_srgb()
	material.albedo_texture = _texture(keys.texture)
	material.vertex_color_use_as_albedo = true
	material.roughness = keys.roughness
	material.roughness_texture = _texture(keys.roughness_map)
	material.roughness_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_GREEN
	material.metallic = keys.metallic
	material.metallic_texture = material.roughness_texture
	material.metallic_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_BLUE
	material.normal_texture = _texture(keys.normal_map)
	material.normal_enabled = material.normal_texture != null
	material.ao_texture = _texture(keys.occlusion_map)
	material.ao_enabled = material.ao_texture != null
	material.uv1_scale = Vector3.ONE * keys.texture_scale
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	if keys.is_pixel_art:
		material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS_ANISOTROPIC
	if keys.double_sided:
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
	if keys.is_blended:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	elif keys.cutoff > 0.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
		material.alpha_scissor_threshold = keys.cutoff
	_materials.append(material)


func mesh_of(surfaces: Array, occlusion: Variant = null) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	var baked := baked_texture(occlusion)
	for surface: Dictionary in surfaces:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface.arrays)
		if surface.material < 0:
			continue
		var material := _materials[surface.material]
		if baked:
			material = material.duplicate()
			material.ao_enabled = true
			material.ao_on_uv2 = true
			material.ao_texture = baked
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	return mesh


## An item's occlusion, if it has any. Mipmaps would mix its charts.
static func baked_texture(occlusion: Variant) -> Texture2D:
	if occlusion == null:
		return null
	return ImageTexture.create_from_image(Image.create_from_data(occlusion.side, occlusion.side, false, Image.FORMAT_R8, occlusion.pixels))


static func _texture(file: PackedByteArray) -> Texture2D:
	if file.is_empty():
		return null
	var image := Image.new()
	var decoders := {0x89: image.load_png_from_buffer, 0xff: image.load_jpg_from_buffer}
	# Its first byte tells the three formats apart.
	if decoders.get(file[0], image.load_webp_from_buffer).call(file) != OK:
		return null
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
