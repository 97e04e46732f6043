# Draws the imported valley from a player's eyes, into the file that is its argument.
extends "check.gd"


func _test() -> bool:
	root.add_child(load("res://valley.level.yaml").instantiate())
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	root.add_child(sun)
	sun.look_at_from_position(Vector3(-9, 11, 7), Vector3.ZERO)
	var camera := Camera3D.new()
	camera.fov = 60
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color("a9c8ea")
	camera.environment.ambient_light_energy = 0.6
	root.add_child(camera)
	var eyes: Vector3 = (await under(Vector3(-46, 9, 4))).position + 1.7 * Vector3.UP
	camera.look_at_from_position(eyes, Vector3(-20, eyes.y, -10))
	for frame in 4:
		await RenderingServer.frame_post_draw
	return root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]) == OK
