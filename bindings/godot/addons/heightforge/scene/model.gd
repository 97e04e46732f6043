# What objects and scatter are copies of: the user's own scene or glTF file, or else a stand-in.
@tool
extends RefCounted

const Copies := preload("copies.gd")
const Looks := preload("looks.gd")
const Physics := preload("physics.gd")

## That of the user's scene, if the level names one.
var scene_path := ""

var _scene: PackedScene
## Each has a mesh, its materials and its place in the model.
var _parts: Array[Dictionary] = []
## Each has a shape, its place in the model and the name of its material.
var _shapes: Array[Dictionary] = []
var _brings_shapes := false


func _init(keys: Dictionary, looks: Looks) -> void:
	if keys.is_reference and keys.name.contains("://"):
		scene_path = keys.name
		_scene = _load(scene_path)
	elif not keys.gltf.is_empty():
		_scene = _read_gltf(keys.gltf)
	if _scene:
		var original := _scene.instantiate()
		_gather(original, Transform3D())
		original.free()
	elif not keys.surfaces.is_empty():
		_parts.append({mesh = looks.mesh_of(keys.surfaces), place = Transform3D()})
	_brings_shapes = not _shapes.is_empty()
	if not _brings_shapes:
		_shapes.assign(keys.colliders.map(Physics.shape_of))


func one() -> Node3D:
	var node := Node3D.new()
	if _scene:
		node.add_child(_scene.instantiate(), true)
	elif not _parts.is_empty():
		var drawing := MeshInstance3D.new()
		drawing.mesh = _parts[0].mesh
		node.add_child(drawing, true)
	if not _brings_shapes:
		Physics.add_shapes(node, _shapes)
	return node


## A MultiMesh for each of its meshes, and a body for each of its shapes.
func copies(places: Array[Transform3D]) -> Node3D:
	var node := Node3D.new()
	for part in _parts:
		var drawing := MultiMeshInstance3D.new()
		drawing.multimesh = _multimesh(part.mesh, places, part.place)
		drawing.material_override = part.get("material")
		node.add_child(drawing, true)
	for shape in _shapes:
		var body := Copies.new()
		body.shape = shape.shape
		body.within = shape.place
		body.places = places
		body.set_meta("extras", {material = shape.material})
		node.add_child(body, true)
	return node


func _gather(node: Node, outer: Transform3D) -> void:
	var place: Transform3D = outer * node.transform if node is Node3D else outer
	if node is MeshInstance3D and node.mesh and node.visible:
		_parts.append({mesh = _dressed_mesh(node), material = node.material_override, place = place})
	elif node is CollisionShape3D and node.shape and node.get_parent() is PhysicsBody3D:
		_shapes.append({shape = node.shape, place = place, material = ""})
	for child in node.get_children():
		_gather(child, place)


## A MultiMesh has no materials of its own for each surface, so those go into a copy of the mesh.
static func _dressed_mesh(drawing: MeshInstance3D) -> Mesh:
	var mesh := drawing.mesh
	for surface in drawing.get_surface_override_material_count():
		var material := drawing.get_surface_override_material(surface)
		if material:
			mesh = mesh.duplicate() if mesh == drawing.mesh else mesh
			mesh.surface_set_material(surface, material)
	return mesh


static func _multimesh(mesh: Mesh, places: Array[Transform3D], within: Transform3D) -> MultiMesh:
	var numbers := PackedFloat32Array()
	for outer in places:
		var place := outer * within
		for row in 3:
			numbers.append_array([place.basis.x[row], place.basis.y[row], place.basis.z[row], place.origin[row]])
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = mesh
	multimesh.instance_count = places.size()
	# An import with no window keeps a whole buffer, but not transforms that are set one by one.
	multimesh.buffer = numbers
	return multimesh


static func _load(path: String) -> PackedScene:
	var scene := load(path) as PackedScene if ResourceLoader.exists(path) else null
	if scene == null:
		push_warning("There is no scene at %s, so a stand-in is shown." % path)
	return scene


static func _read_gltf(file: PackedByteArray) -> PackedScene:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.handle_binary_image = GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED
	if document.append_from_buffer(file, "", state) != OK:
		return null
	var root := document.generate_scene(state)
	# In the editor, Godot leaves meshes in the form that its own importer works on.
	for unfinished: ImporterMeshInstance3D in root.find_children("*", "ImporterMeshInstance3D", true, false):
		var drawing := MeshInstance3D.new()
		drawing.name = unfinished.name
		drawing.transform = unfinished.transform
		drawing.mesh = unfinished.mesh.get_mesh()
		drawing.skin = unfinished.skin
		drawing.skeleton = unfinished.skeleton_path
		unfinished.replace_by(drawing)
		unfinished.free()
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
