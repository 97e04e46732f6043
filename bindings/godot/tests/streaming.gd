# A large world is imported as a level that follows the camera.
extends "check.gd"


func _test() -> bool:
	var camera := Camera3D.new()
	root.add_child(camera)
	var world: HeightforgeLevel = load("res://world.level.yaml").instantiate()
	world.view_radius = 100
	root.add_child(world)
	for place: Vector3 in [Vector3(500, 0, 500), Vector3(1500, 0, 1200)]:
		camera.position = place
		await world.updated
		var chunks := world.get_node("terrain").get_children()
		var is_near := func(chunk: Node3D) -> bool: return (chunk.position * Vector3(1, 0, 1)).distance_to(place) < 400
		check(chunks.size() >= 4 and chunks.all(is_near), "only the ground near %s is there" % place)
		var ground: Vector3 = world.ground_at(Vector2(place.x, place.z)).position
		check(absf((await under(ground + 0.1 * Vector3.UP)).position.y - ground.y) < 0.01, "it collides")
	world.free()
	return true
