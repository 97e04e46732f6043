# Turns patches into nodes, for the importer and for HeightforgeLevel alike.
@tool
extends RefCounted

const Chunk := preload("chunk.gd")
const Layers := preload("layers.gd")
const Looks := preload("looks.gd")
const Model := preload("model.gd")
const Navigation := preload("navigation.gd")
const Physics := preload("physics.gd")

var _looks := Looks.new()
var _layers := Layers.new()
var _models: Array[Model] = []
var _nodes := {}
var _groups := {}
## The items that have no nodes yet, by their keys. One that is to be removed is null.
var _waiting := {}


## Takes in a patch. [method build] then makes its nodes.
func take(patch: Dictionary) -> void:
	if patch.is_first:
		_looks = Looks.new()
		_models.clear()
		_waiting.clear()
		for key: String in _nodes:
			_waiting[key] = null
	for material: Dictionary in patch.materials:
		_looks.add(material)
	for model: Dictionary in patch.models:
		_models.append(Model.new(model, _looks))
	if patch.layers:
		_layers.pixels = patch.layers
	for key: String in patch.removed:
		_waiting[key] = null
	for item: Dictionary in patch.items:
		_waiting[item.key] = item


## Makes nodes under [param root] for about this long.
func build(root: Node3D, milliseconds := INF) -> void:
	var start := Time.get_ticks_usec()
	for key: String in _waiting.keys():
		_replace(root, key, _waiting[key])
		_waiting.erase(key)
		if Time.get_ticks_usec() - start > 1000.0 * milliseconds:
			return


func is_done() -> bool:
	return _waiting.is_empty()


## The user's scenes that the level shows, or would if they were there.
func scenes_used() -> PackedStringArray:
	var paths := _models.map(func(model: Model) -> String: return model.scene_path)
	return PackedStringArray(paths.filter(func(path: String) -> bool: return not path.is_empty()))


func _replace(root: Node3D, key: String, item: Variant) -> void:
	var old: Variant = _nodes.get(key)
	_nodes.erase(key)
	# The game may have freed it, as it would a thing that was picked up.
	if is_instance_valid(old):
		old.get_parent().remove_child(old)
		old.queue_free()
	if item == null:
		return
	var node := _node_of(item)
	var is_named_by_key: bool = item.group in ["scatter", "navigation"]
	node.name = (item.key.trim_prefix(item.group) if is_named_by_key else item.name).strip_edges().validate_node_name()
	if not item.props.is_empty():
		node.set_meta("extras", JSON.parse_string(item.props))
	_nodes[key] = node
	_group(root, item.group).add_child(node, true)


func _group(root: Node3D, group: String) -> Node3D:
	if not is_instance_valid(_groups.get(group)):
		_groups[group] = Node3D.new()
		_groups[group].name = group.validate_node_name()
		root.add_child(_groups[group], true)
	return _groups[group]


func _node_of(item: Dictionary) -> Node3D:
	if item.group == "scatter":
		return _models[item.model].copies(item.places)
	var node := _models[item.model].one() if item.model >= 0 else _drawing(item)
	node.transform = item.places[0]
	Physics.add_bodies(node, item.colliders)
	Physics.add_trigger(node, item.volume, item.props)
	# Godot joins all regions on one map, so it gets those of the level's own agent alone.
	if item.name.is_empty():
		Navigation.add(node, item.walkable, item.links)
	return node


func _drawing(item: Dictionary) -> Node3D:
	if item.surfaces.is_empty():
		return Node3D.new()
	var drawing := Chunk.new() if item.paint else MeshInstance3D.new()
	drawing.mesh = _looks.mesh_of(item.surfaces, item.occlusion)
	if item.paint:
		drawing.ground_layers = _layers
		drawing.paint = item.paint
		drawing.occlusion = Looks.baked_texture(item.occlusion)
	if item.group == "water":
		drawing.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return drawing
