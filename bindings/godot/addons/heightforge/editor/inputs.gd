# Remembers which files each level was imported from, and what they held.
@tool
extends RefCounted

const RECORD := "res://.godot/heightforge_inputs.cfg"


static func remember(level: String, inputs: PackedStringArray) -> void:
	var states := {}
	for path in inputs:
		states[path] = {date = _date_of(path), hash = _hash_of(path)}
	var record := _read()
	record.set_value("levels", level, states)
	record.save(RECORD)


## The files that a level needs at run time.
static func files_of(level: String) -> Array:
	return _read().get_value("levels", level, {}).keys().filter(FileAccess.file_exists)


static func levels() -> Array:
	var record := _read()
	var all := record.get_section_keys("levels") if record.has_section("levels") else PackedStringArray()
	return Array(all).filter(FileAccess.file_exists)


static func stale_levels() -> PackedStringArray:
	var record := _read()
	var is_stale := func(level: String) -> bool:
		var states: Dictionary = record.get_value("levels", level)
		return states.keys().any(func(path: String) -> bool: return _differs(path, states[path]))
	return PackedStringArray(levels().filter(is_stale))


static func _differs(path: String, state: Dictionary) -> bool:
	return _date_of(path) != state.date and _hash_of(path) != state.hash


static func _date_of(path: String) -> int:
	return FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0


static func _hash_of(path: String) -> String:
	return FileAccess.get_md5(path) if FileAccess.file_exists(path) else ""


static func _read() -> ConfigFile:
	var record := ConfigFile.new()
	record.load(RECORD)
	return record
