# In an exported game, a level is there both as its scene and as its files.
extends "check.gd"


func _test() -> bool:
	check(not FileAccess.file_exists("res://project.godot"), "this runs from a pack")
	var scene: Node3D = load("res://levels/yard.level.yaml").instantiate()
	var level := HeightforgeLevel.new()
	level.level = "res://levels/yard.level.yaml"
	level.failed.connect(func(error: HeightforgeError) -> void: check(false, error); quit(1))
	root.add_child(level)
	await level.updated
	check(level.get_node("objects/wall").position == scene.get_node("objects/wall").position, "both are alike")
	scene.free()
	level.queue_free()
	return true
