# Imports levels, imports them again when a file that they name changes, and exports those files.
@tool
extends EditorPlugin

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")
const Inputs := preload("inputs.gd")

var _importer := Importer.new()
var _exporter := Exporter.new()
var _is_reimporting := false


func _enter_tree() -> void:
	add_import_plugin(_importer)
	add_export_plugin(_exporter)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_reimport_stale, CONNECT_DEFERRED)


func _exit_tree() -> void:
	remove_import_plugin(_importer)
	remove_export_plugin(_exporter)
	EditorInterface.get_resource_filesystem().filesystem_changed.disconnect(_reimport_stale)


func _notification(what: int) -> void:
	# Godot does not watch the files that it has no importer for, such as recipes.
	if what == NOTIFICATION_APPLICATION_FOCUS_IN:
		_reimport_stale()


func _reimport_stale() -> void:
	var files := EditorInterface.get_resource_filesystem()
	if _is_reimporting or files.is_scanning():
		return
	var stale := Inputs.stale_levels()
	if not stale.is_empty():
		_is_reimporting = true
		files.reimport_files(stale)
		_is_reimporting = false
