# What the tests share. Each has a `_test`, and prints that it has passed once that has come to its end.
extends SceneTree


func _initialize() -> void:
	create_timer(300).timeout.connect(quit.bind(1))
	await process_frame
	var is_finished: Variant = await call("_test")
	if is_finished:
		print("passed ", get_script().resource_path)
	quit(0 if is_finished else 1)


func check(holds: bool, what: Variant) -> void:
	if not holds:
		push_error(what)


## What the physics finds straight down from a point.
func under(point: Vector3) -> Dictionary:
	await physics_frame
	await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(point, point + 999 * Vector3.DOWN)
	return root.world_3d.direct_space_state.intersect_ray(ray)


## A path of Godot's own, once its map has caught up and passes a test.
func godot_path(from: Vector3, to: Vector3, is_ready: Callable) -> PackedVector3Array:
	var query := NavigationPathQueryParameters3D.new()
	var result := NavigationPathQueryResult3D.new()
	query.map = root.world_3d.navigation_map
	query.start_position = from
	query.target_position = to
	query.path_search_max_polygons = 0
	for frame in 300:
		await physics_frame
		if NavigationServer3D.map_get_iteration_id(query.map) > 0:
			NavigationServer3D.query_path(query, result)
			if not result.path.is_empty() and result.path[-1].distance_to(to) < 1.0 and is_ready.call(result.path):
				return result.path
	return PackedVector3Array()
