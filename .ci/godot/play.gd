# Loads a bake for Godot. Godot's own navigation must find a path from the start to every object, and its
# physics must see each volume as an area.
extends SceneTree

const ARM := 1.5

var failures := 0


func _initialize() -> void:
	run.call_deferred()


func expect(is_so: bool, what: String) -> void:
	print("ok: " if is_so else "FAILED: ", what)
	failures += 0 if is_so else 1


func run() -> void:
	var level: Node3D = load("res://level.glb").instantiate()
	var navmesh: Node3D = load("res://navmesh.tscn").instantiate()
	root.add_child(level)
	root.add_child(navmesh)
	var map := level.get_world_3d().navigation_map
	NavigationServer3D.map_set_use_async_iterations(map, false)
	for region: NavigationRegion3D in navmesh.find_children("*", "NavigationRegion3D"):
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	for frame in 30:
		await physics_frame

	var start: Vector3 = level.get_node("objects/spawn").global_position
	for name in OS.get_cmdline_user_args():
		var goal := place_of(level, name)
		var query := NavigationPathQueryParameters3D.new()
		query.map = map
		query.start_position = start
		query.target_position = goal
		query.path_search_max_polygons = 0
		var result := NavigationPathQueryResult3D.new()
		NavigationServer3D.query_path(query, result)
		var end := start if result.path.is_empty() else result.path[-1]
		expect(end.distance_to(goal) < ARM, "a path of %.1f m to %s ends at %s" % [result.path_length, name, end])

	var space := level.get_world_3d().direct_space_state
	var volumes := level.get_node_or_null("volumes")
	for volume in volumes.get_children() if volumes else []:
		var shape: CollisionShape3D = volume.get_child(0)
		var probe := PhysicsPointQueryParameters3D.new()
		probe.collide_with_areas = true
		probe.collide_with_bodies = false
		probe.position = shape.global_transform * middle_of(shape.shape)
		var hits := space.intersect_point(probe).map(func(hit: Dictionary) -> Object: return hit.collider)
		expect(volume is Area3D and volume in hits, "%s is an area with %s" % [volume.name, volume.get_meta("extras", {})])

	var under := space.intersect_ray(PhysicsRayQueryParameters3D.create(start + Vector3.UP, start + Vector3.DOWN))
	var material: String = under.collider.get_meta("extras", {}).get("material", "") if under else ""
	expect(material != "", "the start stands on '%s'" % material)
	quit(1 if failures else 0)


# An object's ID, or x,y,z.
func place_of(level: Node3D, name: String) -> Vector3:
	var numbers := name.split_floats(",")
	return Vector3(numbers[0], numbers[1], numbers[2]) if numbers.size() == 3 else level.get_node("objects/" + name).global_position


func middle_of(shape: Shape3D) -> Vector3:
	var sum := Vector3.ZERO
	for point in shape.points if shape is ConvexPolygonShape3D else PackedVector3Array():
		sum += point / shape.points.size()
	return sum
