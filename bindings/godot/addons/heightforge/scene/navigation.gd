# Regions and links for Godot's own agents.
@tool
extends RefCounted

## What a metre of a drop or a ladder costs.
const LINK_COST := 4.0


static func add(node: Node3D, areas: Array, links: Array) -> void:
	for area: Dictionary in areas:
		var mesh := NavigationMesh.new()
		mesh.vertices = area.points
		for polygon: PackedInt32Array in area.polygons:
			mesh.add_polygon(polygon)
		var region := NavigationRegion3D.new()
		region.name = "ground" if area.door.is_empty() else "door"
		region.navigation_mesh = mesh
		region.travel_cost = area.cost
		# Neighbours share their edges exactly, so Godot need not search for those that nearly meet.
		region.use_edge_connections = false
		region.set_meta("extras", {material = area.material})
		if not area.door.is_empty():
			region.set_meta("door", area.door)
		node.add_child(region, true)
	for keys: Dictionary in links:
		var link := NavigationLink3D.new()
		link.name = "%s_%d" % ["ladder" if keys.is_ladder else "drop", node.get_child_count()]
		link.start_position = keys.ends[0]
		link.end_position = keys.ends[1]
		link.bidirectional = keys.is_ladder
		link.travel_cost = LINK_COST
		node.add_child(link)
