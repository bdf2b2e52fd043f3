extends SceneTree
## Plays the demo until the crowd is in the gap, and saves the manual's picture.

const FRAMES := 720


func _initialize() -> void:
	var demo: Node2D = load("res://main.tscn").instantiate()
	root.add_child(demo)
	demo.hide() # Only the last frame is worth drawing.
	RenderingServer.render_loop_enabled = false
	for frame in FRAMES:
		await physics_frame
	demo.show()
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	var image := root.get_texture().get_image()
	var is_drawn := func(unit): return image.get_pixelv(unit.position).get_luminance() < 0.7
	var shows_units: bool = "units" in demo and demo.units.all(is_drawn)
	quit(0 if image.save_png(OS.get_cmdline_user_args()[0]) == OK and shows_units else 1)
