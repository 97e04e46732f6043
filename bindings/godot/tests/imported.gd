# The scenes that levels are imported as. Its argument is the `wave` of the yard's trap.
extends "check.gd"


func _test() -> bool:
	var yard: Node3D = load("res://levels/yard.level.yaml").instantiate()
	root.add_child(yard)
	var trap: Area3D = yard.get_node("objects").find_child("*trap").get_node("volume")
	check(trap.get_meta("extras").wave == int(OS.get_cmdline_user_args()[0]), "the trap has its latest props")
	check(yard.get_node("objects/gatepost/post").scene_file_path == "res://post.tscn", "an object is the user's scene")
	check(not yard.get_node("objects/wall").find_children("*", "MeshInstance3D").is_empty(), "a glTF model is drawn")
	check(yard.get_node("terrain").get_child(0).material_override is ShaderMaterial, "the ground has its material")

	var posts: MultiMesh = yard.find_children("*", "MultiMeshInstance3D")[0].multimesh
	check(posts.mesh is BoxMesh and posts.instance_count > 5, "scatter is a MultiMesh of the user's mesh")
	var middle := Vector3(posts.buffer[3], posts.buffer[7], posts.buffer[11])
	var hit := await under(middle + 9 * Vector3.UP)
	check(hit.position.y > middle.y + 0.5, "an instance has the user's collider")
	hit = await under(Vector3(-20, 9, 3))
	check(hit.collider.get_meta("extras").material == "grass", "the ground collides, and names its material")
	yard.free()

	var valley: Node3D = load("res://valley.level.yaml").instantiate()
	root.add_child(valley)
	var place := func(id: String) -> Vector3: return valley.get_node("objects/" + id).position
	for goal: String in ["innkeeper", "barrel", "lookout", "far_side"]:
		var path := await godot_path(place.call("spawn"), place.call(goal), func(_path: Variant) -> bool: return true)
		check(not path.is_empty(), "Godot finds a way to " + goal)
	valley.free()
	return true
