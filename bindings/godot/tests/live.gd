# Changes a level at run time. It leaves that as levels/dug.yaml, and its bake in .baked.
extends "check.gd"

const FROM := Vector3(-12, 0.3, 0)
const TO := Vector3(12, 0.3, 0)


func _test() -> bool:
	var level := HeightforgeLevel.new()
	var errors: Array[HeightforgeError] = []
	level.failed.connect(errors.append)
	level.level = "res://levels/nowhere.level.yaml"
	root.add_child(level)
	await level.failed
	check(errors.size() == 1 and errors[0].kind == "file" and errors[0].file == level.level, errors)

	level.level = "res://levels/yard.level.yaml"
	await level.updated
	var before: float = level.ground_at(Vector2.ZERO).position.y
	var gatepost := level.get_node("objects/gatepost")
	var crater := {at = Vector2.ZERO, radius = 4, skirt = 1, height = -3, mode = "add"}
	check(await level.apply({terrain = {insert = {item = {circle = crater}}}}) == null, "a good change is made")
	check(not level.is_up_to_date(), "its nodes are still to come")
	await level.updated
	check(is_equal_approx(level.cast_ray(Vector3.UP, Vector3.DOWN).y, before - 3), "the ground is lower")
	check(is_equal_approx((await under(Vector3.UP)).position.y, before - 3), "and so is its collider")
	check(level.get_node("objects/gatepost") == gatepost, "what it does not reach stays")
	var goes_round := func(path: PackedVector3Array) -> bool:
		return Array(path).any(func(corner: Vector3) -> bool: return absf(corner.z) > 4)
	check(goes_round.call(level.find_path(FROM, TO)), "our path goes round")
	check(not (await godot_path(FROM, TO, goes_round)).is_empty(), "Godot's path goes round")

	var refusal: Variant = await level.apply({terrain = {insert = {item = {circle = {radius = -1}}}}})
	check(refusal.kind == "invalid" and refusal.message.contains("radius") and errors.size() == 2, errors)
	var text: String = await level.text()
	FileAccess.open("res://levels/dug.yaml", FileAccess.WRITE).store_string(text)
	check(await level.bake("res://.baked") is Array, "it bakes")
	var undoing: String = await level.undo()
	check(undoing.contains("remove"), "it is taken back")
	var twice: Variant = await level.apply(undoing, HeightforgeLevel.Step.REMOTE)
	check(twice.kind == "unknown_name", "a peer reads that, and here finds the crater gone")
	await level.updated
	check(level.ground_at(Vector2.ZERO).position.y == before and level.is_up_to_date(), "the ground is as it was")

	# A level that is freed in the middle of its work waits for that.
	level.redo()
	await process_frame
	level.free()
	return true
