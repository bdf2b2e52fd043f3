extends "suite.gd"
## The player keeps right in a street that runs from west to east.

const LENGTH := 100
const WIDTH := 13


func walk(learner: ForesimLearner2D, laps: int) -> void:
	for lap in laps:
		for step in 4 * LENGTH - 8:
			learner.add_trail_position(center(1 + step / 4.0, WIDTH - 3))
		for step in 4 * LENGTH - 8:
			learner.add_trail_position(center(LENGTH - 2 - step / 4.0, 2))


func street(width: int, height: int) -> ForesimGrid2D:
	var grid := grid_of(blank_image(width, height))
	grid.fill_solid_region(grid.get_region())
	grid.fill_solid_region(grid.get_region().grow(-1), false)
	return grid


## How many cells to the right of the straight line a path lies, halfway along.
func offset_to_the_right(grid: ForesimGrid2D, from: Vector2, to: Vector2) -> float:
	var path := grid.find_path(from, to, ForesimGrid2D.PATH_CELLS)
	return from.direction_to(to).cross(path[path.size() >> 1] - from) / CELL


func test_paths_and_fields_keep_right_as_the_player_did() -> void:
	var grid := street(LENGTH, WIDTH)
	var west := center(2, 6)
	var east := center(LENGTH - 3, 6)
	var field := field_to(grid, [east])
	var learner := ForesimLearner2D.new()
	learner.set_grid(grid)
	check(not learner.learn())
	walk(learner, 30) # More than is kept.
	for step in 200:
		learner.learn()
	check_equal(offset_to_the_right(grid, west, east), 0.0)

	check_equal(learner.apply(), OK)
	check(offset_to_the_right(grid, west, east) >= 2)
	check(offset_to_the_right(grid, east, west) >= 2)
	field.update()
	check(field.get_direction(center(20, 6)).y > 0.5)

	# Saved costs carry over to a street that runs another way, and a new learner keeps them.
	var other := street(WIDTH, 80)
	check_equal(other.load_costs_from_buffer(grid.save_costs_to_buffer()), OK)
	learner.set_grid(other)
	learner.apply()
	check(offset_to_the_right(other, center(6, 2), center(6, 77)) >= 2)


func test_a_trail_is_dropped_on_request_and_with_its_map() -> void:
	var grid := street(LENGTH, WIDTH)
	var learner := ForesimLearner2D.new()
	learner.set_grid(grid)
	for drop: Callable in [learner.clear_trail, grid.set_from_image.bind(blank_image(200, 20), CELL)]:
		walk(learner, 1)
		check(learner.learn())
		drop.call()
		check(not learner.learn())


func test_standing_still_or_leaving_the_map_teaches_nothing() -> void:
	var learner := ForesimLearner2D.new()
	learner.set_grid(street(LENGTH, WIDTH))
	for step in 500:
		learner.add_trail_position(center(5, 5))
	check(not learner.learn())
	for step in 100:
		learner.add_trail_position(center(step, -50))
	check(not learner.learn())
