# Loads a bake whose instances are in scatter.tscn. Godot must have a MultiMesh entry and a shape for each,
# and must have made levels of detail for the terrain.
extends SceneTree


func _initialize() -> void:
	run.call_deferred()


func run() -> void:
	var level: Node3D = load("res://level.glb").instantiate()
	var scatter: Node3D = load("res://scatter.tscn").instantiate()
	root.add_child(level)
	root.add_child(scatter)
	await physics_frame
	await physics_frame

	var expected: int = JSON.parse_string(FileAccess.get_file_as_string("res://report.json")).instances
	var drawn := 0
	for copies: MultiMeshInstance3D in scatter.find_children("*", "MultiMeshInstance3D", true, false):
		drawn += copies.multimesh.instance_count
	var solid := 0
	for body: StaticBody3D in scatter.find_children("*", "StaticBody3D", true, false):
		solid += body.get_shape_owners().size()

	var first: PackedFloat32Array = scatter.get_child(0).chunks[0]
	var probe := PhysicsPointQueryParameters3D.new()
	probe.position = Vector3(first[0], first[1] + 1, first[2])
	var is_trunk_hit := not level.get_world_3d().direct_space_state.intersect_point(probe).is_empty()

	var chunk: MeshInstance3D = level.get_node("terrain/terrain_0_0")
	var lods: int = RenderingServer.mesh_get_surface(chunk.mesh.get_rid(), 0).get("lods", []).size()
	print("%d instances, %d drawn, %d solid; a trunk is hit: %s; %d far levels" % [expected, drawn, solid, is_trunk_hit, lods])
	quit(0 if drawn == expected and solid == expected and is_trunk_hit and lods > 0 else 1)
