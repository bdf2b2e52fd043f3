extends "suite.gd"


func test_the_three_shapes() -> void:
	var grid := grid_of(image_of(ROOM))
	var cells := grid.find_path(center(0, 0), center(7, 0), ForesimGrid2D.PATH_CELLS)
	var turns := grid.find_path(center(0, 0), center(7, 0), ForesimGrid2D.PATH_TURNS)
	var curve := grid.find_path(Vector2(9, 10), Vector2(119, 7))
	check_equal(cells.size(), 9)
	check(turns.size() < 7 and is_equal_approx(length_of(turns), length_of(cells)), turns)
	check_equal([curve[0], curve[-1]], [Vector2(9, 10), Vector2(119, 7)])
	for i in range(1, curve.size()):
		check(grid.has_line_of_sight(curve[i - 1], curve[i]))


func test_lengths_are_those_of_astar_grid_2d_with_and_without_an_index() -> void:
	seed(1)
	var plain := grid_of(blank_image(48, 40))
	var indexed := grid_of(blank_image(48, 40))
	var astar := AStarGrid2D.new()
	astar.region = plain.get_region()
	astar.cell_size = Vector2(CELL, CELL)
	astar.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	astar.update()
	for i in 70:
		var block := Rect2i(randi() % 44, randi() % 36, 1 + randi() % 4, 1 + randi() % 4)
		for each: Object in [plain, indexed, astar]:
			each.fill_solid_region(block, true)
	check_equal(indexed.build_index(1000), OK)
	var found := 0
	for i in 200:
		var from := Vector2i(randi() % 48, randi() % 40)
		var to := Vector2i(randi() % 48, randi() % 40)
		if plain.is_point_solid(from):
			continue
		var expected := astar.get_point_path(from, to)
		found += int(not expected.is_empty())
		for grid: ForesimGrid2D in [plain, indexed]:
			var path := grid.find_path(center(from.x, from.y), center(to.x, to.y), ForesimGrid2D.PATH_TURNS)
			check(is_equal_approx(length_of(path), length_of(expected)), [from, to])
	check(found > 80, found)


func test_the_status_says_why_there_is_no_path() -> void:
	var grid := grid_of(image_of(["..#.", "..#."]))
	for case: Array in [
		[center(0, 0), center(1, 1), ForesimGrid2D.STATUS_FOUND],
		[center(0, 0), center(3, 0), ForesimGrid2D.STATUS_NO_ROUTE],
		[center(2, 0), center(0, 0), ForesimGrid2D.STATUS_START_BLOCKED],
		[center(0, 0), center(2, 0), ForesimGrid2D.STATUS_TARGET_BLOCKED],
		[Vector2(-1, 0), center(0, 0), ForesimGrid2D.STATUS_START_OUTSIDE],
		[center(0, 0), Vector2(3e38, 0), ForesimGrid2D.STATUS_TARGET_OUTSIDE],
	]:
		var path := grid.find_path(case[0], case[1])
		check_equal(grid.get_path_status(), case[2])
		check_equal(path.is_empty(), case[2] != ForesimGrid2D.STATUS_FOUND)
	check_equal(grid.find_path(center(0, 0), center(3, 0), ForesimGrid2D.PATH_CELLS, true)[-1], center(1, 0))


func test_a_wide_agent_does_not_fit_a_narrow_gap() -> void:
	var image := image_of(["...#...", "...#...", ".......", "...#...", "...#..."])
	check(not grid_of(image, 7).find_path(center(1, 2), center(5, 2)).is_empty())
	check(grid_of(image, 9).find_path(center(1, 2), center(5, 2)).is_empty())


func test_an_update_can_be_spread_over_frames() -> void:
	var grid := grid_of(blank_image(256, 256))
	grid.fill_weight_scale_region(grid.get_region(), 2)
	var calls := 1
	while not grid.update(5000):
		calls += 1
	check(calls > 5, calls)
