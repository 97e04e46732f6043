# Imports a level file as a scene.
@tool
extends EditorImportPlugin

const Builder := preload("../scene/builder.gd")
const Inputs := preload("inputs.gd")
const Level := preload("../level.gd")

## The metres round the camera that a level which streams has at first.
const VIEW_RADIUS := 300.0


func _get_importer_name() -> String:
	return "heightforge.level"


func _get_visible_name() -> String:
	return "Heightforge Level"


func _get_recognized_extensions() -> PackedStringArray:
	return ["level.yaml", "level.json"]


func _get_save_extension() -> String:
	return "scn"


func _get_resource_type() -> String:
	return "PackedScene"


func _get_import_order() -> int:
	# After the scenes that a level may show.
	return IMPORT_ORDER_SCENE + 1


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


func _import(source: String, save_path: String, _options: Dictionary, _variants: Array[String], _made: Array[String]) -> Error:
	var session := HeightforgeSession.new()
	var builder := Builder.new()
	var outcome: Variant = session.open(source)
	if outcome == null:
		outcome = _scene_of(session, builder, source)
		Inputs.remember(source, session.inputs() + builder.scenes_used())
	else:
		Inputs.remember(source, [])
	if outcome is HeightforgeError:
		push_error(outcome.message)
		return ERR_PARSE_ERROR

	var root: Node3D = outcome
	root.name = source.get_file().get_slice(".", 0)
	_adopt(root, root)
	var scene := PackedScene.new()
	var packed := scene.pack(root)
	root.free()
	return packed if packed != OK else ResourceSaver.save(scene, save_path + ".scn", ResourceSaver.FLAG_COMPRESS)


## Gives a node, or an error.
func _scene_of(session: HeightforgeSession, builder: Builder, source: String) -> Variant:
	var is_large: Variant = session.is_large()
	if is_large is HeightforgeError:
		return is_large
	if is_large:
		return _streaming(session, source)
	var baked: Variant = session.baked_patch()
	if baked is HeightforgeError:
		return baked
	for warning: HeightforgeError in baked.warnings:
		push_warning(warning.message)
	var root := Node3D.new()
	builder.take(baked.patch)
	builder.build(root)
	return root


func _streaming(session: HeightforgeSession, source: String) -> Variant:
	# This checks the level, and finds its files.
	session.set_view(Vector2.ZERO, 1.0)
	var patch: Variant = session.update(0.0)
	if patch is HeightforgeError:
		return patch
	var level := Level.new()
	level.level = source
	level.view_radius = VIEW_RADIUS
	return level


## Only the nodes that the root owns are saved. Those inside a user's scene stay that scene's.
static func _adopt(node: Node, root: Node) -> void:
	for child in node.get_children():
		child.owner = root
		if child.scene_file_path.is_empty():
			_adopt(child, root)
