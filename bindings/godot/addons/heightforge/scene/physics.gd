# Colliders and triggers.
@tool
extends RefCounted


static func add_bodies(node: Node3D, colliders: Array) -> void:
	add_shapes(node, colliders.map(shape_of))


## Adds a body for each material that the shapes have.
static func add_shapes(node: Node3D, shapes: Array) -> void:
	var bodies := {}
	for shape: Dictionary in shapes:
		if not bodies.has(shape.material):
			bodies[shape.material] = StaticBody3D.new()
			bodies[shape.material].set_meta("extras", {material = shape.material})
			node.add_child(bodies[shape.material], true)
		_attach(bodies[shape.material], shape)


static func add_trigger(node: Node3D, pieces: Array, props: String) -> void:
	if pieces.is_empty():
		return
	var area := Area3D.new()
	area.name = "volume"
	area.set_meta("extras", {} if props.is_empty() else JSON.parse_string(props))
	for piece: Dictionary in pieces:
		_attach(area, shape_of(piece))
	node.add_child(area, true)


## Gives the shape, its place and the name of its material.
static func shape_of(keys: Dictionary) -> Dictionary:
	var shape: Shape3D
	match keys.kind:
		"box":
			shape = BoxShape3D.new()
			shape.size = keys.size
		"sphere":
			shape = SphereShape3D.new()
			shape.radius = keys.size.x / 2.0
		"capsule":
			shape = CapsuleShape3D.new()
			shape.radius = keys.size.x / 2.0
			shape.height = keys.size.y
		"convex":
			shape = ConvexPolygonShape3D.new()
			shape.points = keys.points
		"mesh":
			shape = ConcavePolygonShape3D.new()
			shape.set_faces(keys.points)
	return {shape = shape, place = Transform3D(Basis(), keys.centre), material = keys.material}


static func _attach(body: CollisionObject3D, shape: Dictionary) -> void:
	var holder := CollisionShape3D.new()
	holder.name = "shape_%d" % body.get_child_count()
	holder.shape = shape.shape
	holder.transform = shape.place
	body.add_child(holder)
