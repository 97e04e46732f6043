# The README's level and script, which .ci/bindings/godot copies here.
extends "check.gd"


func _test() -> bool:
	var imported: Node3D = load("res://hills.level.yaml").instantiate()
	check(imported.has_node("terrain") and imported.has_node("scatter"), "the level is a scene")
	imported.free()

	var game: Node3D = load("res://first.gd").new()
	root.add_child(game)
	var level: HeightforgeLevel = game.get_child(0)
	await level.updated
	var before: float = level.ground_at(Vector2(10, 0)).position.y
	await level.updated
	check(is_equal_approx(level.ground_at(Vector2(10, 0)).position.y, before - 3), "the script digs")
	game.queue_free()
	await process_frame
	return true
