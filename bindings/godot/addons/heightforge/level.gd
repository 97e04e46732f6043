class_name HeightforgeLevel
extends Node3D
## Shows a level that the game can change, or a world that streams round the camera.
##
## The level is evaluated on another thread. Each request waits its turn there, and returns at once. All points
## are in this node's own space. A request that fails gives a [HeightforgeError] in place of its result.
## Questions about the ground are answered as of the last [signal updated].

## The nodes have caught up with all the changes so far, and with the view. A level that cannot be built emits
## [signal failed] instead.
signal updated
## A change was refused, or the level cannot be built. With nothing connected, it is printed.
signal failed(error: HeightforgeError)

## What a change does to the history: it is a step of its own to undo, it joins the last one as each move of a
## drag does, or it came from a peer and stays out.
enum Step { NEW, JOINED, REMOTE }

const Builder := preload("scene/builder.gd")

## How long the other thread works before it hands over what it has.
const WORK_MILLISECONDS := 10.0
## How much of each frame goes to making nodes.
const BUILD_MILLISECONDS := 4.0
## How far the viewer moves before the view is set again.
const VIEW_STEP := 8.0

## The level file. Setting it again reads it again.
@export_file("*.level.yaml", "*.level.json") var level := "":
	set(path):
		level = path
		if not path.is_empty():
			_ask(_session.open.bind(path))
## The metres round the viewer that are built. With 0, all of the level is.
@export_range(0.0, 2000.0, 1.0, "or_greater", "suffix:m") var view_radius := 0.0
## What the view follows, if not the current camera.
@export var viewer: Node3D

var _session := HeightforgeSession.new()
var _builder := Builder.new()
var _requests: Array[Request] = []
## The other thread has these until its task ends.
var _running: Array[Request] = []
var _task := -1
var _is_behind := false
var _has_news := false
var _has_scene := false
## The middle of the view as x and y, and its radius as z.
var _view := Vector3.ZERO


class Request:
	signal answered(result: Variant)
	var work: Callable
	var result: Variant


## Makes a change, such as [code]{terrain = {remove = {id = "hill"}}}[/code]. Vectors may stand for lists.
## It may also be JSON, as [method undo] gives. To move an item, replace it.
## Await the signal that it gives for null, or for the [HeightforgeError] if the change is refused.
func apply(change: Variant, step := Step.NEW) -> Signal:
	var json: String = change if change is String else JSON.stringify(_plain(change), "", false, true)
	return _ask(_session.apply.bind(json, step))


## Takes back the last step. Await it for the JSON of what that did, to send to peers, or null.
func undo() -> Signal:
	return _ask(_session.undo)


func redo() -> Signal:
	return _ask(_session.redo)


## Await it for the text to save, which keeps the file's comments and layout.
func text() -> Signal:
	return _ask(_session.text)


## Await it for an array of [HeightforgeError], which say what is odd about the level.
func warnings() -> Signal:
	return _ask(_session.warnings)


## Bakes the level as it is now, with the flags of [code]hforge bake[/code] as keys. Await it for the warnings.
func bake(folder: String, options := {}) -> Signal:
	return _ask(_session.bake.bind(ProjectSettings.globalize_path(folder), JSON.stringify(_plain(options))))


## Whether the nodes show all the changes so far.
func is_up_to_date() -> bool:
	return _has_scene and not _has_news and _requests.is_empty() and _running.is_empty()


## The terrain's position, normal and material at an x and a z, or null if it has none there.
func ground_at(point: Vector2) -> Variant:
	return _query(_session.ground_at.bind(point), null)


## Where a ray first meets the ground, with its caves, bridges and other solids, or null. It passes through floors.
func cast_ray(origin: Vector3, direction: Vector3) -> Variant:
	return _query(_session.cast_ray.bind(origin, direction), null)


## The nearest place at which an agent can stand, or null if none is within twice its height.
func nearest_walkable(point: Vector3, agent := "") -> Variant:
	return _query(_session.nearest_walkable.bind(point, agent), null)


## The corners of an agent's cheapest way. There are none if there is no way.
func find_path(from: Vector3, to: Vector3, agent := "") -> PackedVector3Array:
	return _query(_session.find_path.bind(from, to, agent), PackedVector3Array())


func _process(_delta: float) -> void:
	if _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		_finish_task()
	_builder.build(self, BUILD_MILLISECONDS)
	_follow_viewer()
	if _task >= 0:
		return
	if _is_behind or not _requests.is_empty():
		_start_task()
	elif _has_news and _builder.is_done():
		_has_news = false
		updated.emit()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)


func _ask(work: Callable) -> Signal:
	var request := Request.new()
	request.work = work
	_requests.append(request)
	return request.answered


func _follow_viewer() -> void:
	var eye := viewer if viewer else get_viewport().get_camera_3d()
	var place := to_local(eye.global_position) if eye and view_radius > 0.0 else Vector3.ZERO
	var view := Vector3(place.x, place.z, view_radius)
	if not level.is_empty() and (view.z != _view.z or view.distance_to(_view) > VIEW_STEP):
		_view = view
		_is_behind = true


func _start_task() -> void:
	_ask(_session.set_view.bind(Vector2(_view.x, _view.y), _view.z))
	_ask(_session.update.bind(WORK_MILLISECONDS)).connect(_take)
	_running = _requests
	_requests = []
	_is_behind = false
	_task = WorkerThreadPool.add_task(_run.bind(_running))


static func _run(requests: Array[Request]) -> void:
	for request in requests:
		request.result = request.work.call()


func _finish_task() -> void:
	WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1
	var has_failed := false
	for request in _running:
		# A level that did not open makes all that follows fail, which is no news.
		if request.result is HeightforgeError and not (has_failed and request.result.file.is_empty()):
			has_failed = true
			_report(request.result)
		request.answered.emit(request.result)
	_running = []


func _take(patch: Variant) -> void:
	if patch is Dictionary:
		_builder.take(patch)
		_is_behind = _is_behind or not patch.is_done
		_has_scene = _has_scene or patch.is_done
		_has_news = true


## It waits for the piece of work that the other thread has in hand.
func _query(work: Callable, nothing: Variant) -> Variant:
	var result: Variant = work.call() if _has_scene else nothing
	if result is HeightforgeError:
		_report(result)
		return nothing
	return result


func _report(error: HeightforgeError) -> void:
	if failed.get_connections().is_empty():
		push_error(error.message)
	failed.emit(error)


## The same with vectors and colours as a level has them.
static func _plain(value: Variant) -> Variant:
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return [value.x, value.y]
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return [value.x, value.y, value.z]
		TYPE_COLOR:
			return value.to_html(false)
		TYPE_ARRAY, TYPE_PACKED_VECTOR2_ARRAY, TYPE_PACKED_VECTOR3_ARRAY:
			return Array(value).map(_plain)
		TYPE_DICTIONARY:
			var keys := {}
			for key: Variant in value:
				keys[key] = _plain(value[key])
			return keys
	return value
