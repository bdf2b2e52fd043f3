extends "suite.gd"

const BEYOND_THE_GAP := 31 * CELL
const MOST_SECONDS := 60


func overlapping_pairs(units: Array) -> int:
	var pairs := 0
	for i in units.size():
		for j in i:
			pairs += int(units[i].position.distance_to(units[j].position) < 1.5 * units[i].RADIUS)
	return pairs


func test_all_units_pass_the_gap_apart_and_out_of_walls() -> void:
	var demo: Node2D = load("res://main.tscn").instantiate()
	demo.hide()
	add_child(demo)
	check_equal(demo.units.size(), 500)
	var has_passed := func(unit): return unit.position.x > BEYOND_THE_GAP
	var is_in_a_wall := func(unit): return demo.grid.is_point_solid(unit.position / CELL)
	for second in MOST_SECONDS:
		for frame in 60:
			await get_tree().physics_frame
		check(not demo.units.any(is_in_a_wall), second)
		if second % 5 == 0:
			check_equal(overlapping_pairs(demo.units), 0)
		if demo.units.all(has_passed):
			break
	check(demo.units.all(has_passed))

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = center(5, 5)
	get_viewport().push_input(click, true)
	for frame in 2:
		await get_tree().physics_frame
	check_equal(demo.field.get_cost(center(5, 5)), 0.0)
