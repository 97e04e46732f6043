# Puts each level's text and the files that it names into an exported game, for HeightforgeLevel to read.
@tool
extends EditorExportPlugin

const Inputs := preload("inputs.gd")


func _get_name() -> String:
	return "Heightforge"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	var paths := {}
	for level: String in Inputs.levels():
		for path: String in [level] + Inputs.files_of(level):
			paths[path] = true
	for path: String in paths:
		# Godot exports its own scenes.
		if not path.get_extension() in ["tscn", "scn"]:
			add_file(path, FileAccess.get_file_as_bytes(path), false)
