extends "suite.gd"
## The scripts of docs/godot.md, on the demo's level.


func start(script: String) -> Node2D:
	var scene: Node2D = load("res://manual_%s.gd" % script).new()
	var children := {"Walls": load("res://walls.gd").new(), "Player": Node2D.new()}
	for child: String in children:
		children[child].name = child
		scene.add_child(children[child])
	add_child(scene)
	return scene


func test_the_manuals_route_goes_through_the_gap() -> void:
	var path: PackedVector2Array = start("routes").get_child(-1).points
	check_equal(path[-1], Vector2(900, 40))
	check(length_of(path) > 940 and length_of(path) < 1020, length_of(path))


func test_the_manuals_crowd_arrives() -> void:
	var scene := start("crowd")
	for frame in 400:
		await get_tree().physics_frame
	for unit: Vector2 in scene.units:
		check(unit.distance_to(Vector2(840, 200)) < CELL, unit)


func test_the_manuals_learner_learns_to_follow_walls() -> void:
	var scene := start("learning")
	var lap := Curve2D.new()
	for corner: Vector2i in [Vector2i(2, 2), Vector2i(27, 2), Vector2i(27, 31), Vector2i(2, 31), Vector2i(2, 2)]:
		lap.add_point(center(corner.x, corner.y))
	var trip: Callable = scene.grid.find_path.bind(center(2, 2), center(27, 31), ForesimGrid2D.PATH_CELLS)
	var shortest := length_of(trip.call())
	for frame in 500:
		scene.get_node("Player").position = lap.sample_baked(fmod(8.0 * frame, lap.get_baked_length()))
		await get_tree().physics_frame
	check(length_of(trip.call()) > 1.15 * shortest, [scene.steps, length_of(trip.call()), shortest])


func test_the_manuals_agent_balances_a_pole() -> void:
	var scene := start("agents")
	var x := 0.0
	var speed := 0.0
	var angle := 0.04
	var spin := 0.0
	for step in 300: # CartPole's equations.
		var force := 10.0 if scene.choose_push(x, speed, angle, spin) else -10.0
		var push := (force + 0.05 * spin * spin * sin(angle)) / 1.1
		var turning := (9.8 * sin(angle) - push * cos(angle)) / (2.0 / 3 - cos(angle) ** 2 / 22)
		x += 0.02 * speed
		speed += 0.02 * (push - turning * cos(angle) / 22)
		angle += 0.02 * spin
		spin += 0.02 * turning
		check(absf(angle) < 0.21 and absf(x) < 2.4, step)
