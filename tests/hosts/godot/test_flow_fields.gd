extends "suite.gd"


func test_a_crowd_reaches_the_target_and_keeps_out_of_walls() -> void:
	var grid := grid_of(image_of(ROOM), 3)
	var field := field_to(grid, [center(7, 0)])
	var units := PackedVector2Array()
	for i in 300:
		units.append(Vector2(4 + i % 50, 4 + i / 6.0))
	for step in 60:
		var directions := field.get_directions(units)
		for i in units.size():
			check_equal(directions[i], field.get_direction(units[i]))
			units[i] += 4 * directions[i]
			check(not grid.is_point_solid(units[i] / CELL), units[i])
	for unit in units:
		check_equal(Vector2i(unit / CELL), Vector2i(7, 0))
	check(field.get_directions([]).is_empty())


func test_units_head_for_the_nearest_target() -> void:
	var field := field_to(grid_of(image_of([".......#."])), [center(0, 0), center(6, 0)])
	check_equal(field.get_direction(center(2, 0)), Vector2.LEFT)
	check_equal(field.get_direction(center(4, 0)), Vector2.RIGHT)
	check_equal(field.get_cost(center(2, 0)), 2 * CELL)
	for stranded: Vector2 in [center(8, 0), center(-9, 0)]:
		check_equal([field.get_direction(stranded), field.get_cost(stranded)], [Vector2.ZERO, INF])


func test_the_old_field_steers_until_the_new_one_is_ready() -> void:
	var field := field_to(grid_of(blank_image(200, 200)), [center(0, 100)])
	field.set_targets([center(199, 100)])
	var calls := 0
	while not field.update(4000):
		check(field.get_direction(center(100, 100)).x < -0.9)
		calls += 1
	check(calls > 5 and field.get_direction(center(100, 100)).x > 0.9, calls)


func test_a_field_follows_changed_tiles_and_a_new_level() -> void:
	var layer := layer_of(["...", "..."])
	var grid := ForesimGrid2D.new()
	grid.set_from_tile_map_layer(layer)
	var field := field_to(grid, [center(2, 0)])
	layer.set_cell(Vector2i(1, 0), 0, Vector2i(1, 0))
	grid.set_from_tile_map_layer(layer)
	check_equal(field.get_cost(center(0, 0)), 2 * CELL)
	check(field.update())
	check_equal(field.get_cost(center(0, 0)), 4 * CELL)

	grid.set_from_tile_map_layer(layer_of(["......"], Vector2i(-3, 0)))
	refused("call update()", func(): return field.get_direction(Vector2.ZERO))
	check(field.update())
	check_equal(field.get_cost(center(-3, 0)), 5 * CELL)


func test_a_field_keeps_its_grid_alive_and_no_longer() -> void:
	var grid := grid_of(image_of(ROOM))
	var watched: WeakRef = weakref(grid)
	var field := field_to(grid, [center(0, 0)])
	grid = null
	check(field.update() and watched.get_ref() != null)
	field.set_grid(grid_of(image_of(["..."])))
	check(field.update() and watched.get_ref() == null)
	check_equal(field.get_cost(center(2, 0)), 2 * CELL)
