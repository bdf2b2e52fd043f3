extends "suite.gd"


func solid_cells(grid: ForesimGrid2D) -> String:
	var text := ""
	var region := grid.get_region()
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			text += "#" if grid.is_point_solid(Vector2i(x, y)) else "."
	return text


func test_tiles_are_solid_by_collision_or_by_custom_data() -> void:
	var layer := layer_of([".#S", "~ ."], Vector2i(-5, 7))
	var grid := ForesimGrid2D.new()
	check_equal(grid.set_from_tile_map_layer(layer), OK)
	check_equal(grid.get_region(), Rect2i(-5, 7, 3, 2))
	check_equal(solid_cells(grid), ".##...")
	grid.set_from_tile_map_layer(layer, 0, true)
	check_equal(solid_cells(grid), ".##.#.")


func test_positions_are_those_of_the_layer() -> void:
	var layer := layer_of([".#.", "..."], Vector2i(-5, -1))
	layer.tile_set.tile_size = Vector2i(24, 24)
	var grid := ForesimGrid2D.new()
	grid.set_from_tile_map_layer(layer)
	var cells := [Vector2i(-5, -1), Vector2i(-5, 0), Vector2i(-4, 0), Vector2i(-3, 0), Vector2i(-3, -1)]
	var expected := PackedVector2Array(cells.map(layer.map_to_local))
	var path := grid.find_path(expected[0] + Vector2(11, -11), expected[-1], ForesimGrid2D.PATH_CELLS)
	check_equal(path, expected)


func test_a_path_goes_round_heavy_tiles() -> void:
	var grid := ForesimGrid2D.new()
	grid.set_from_tile_map_layer(layer_of([".~.", "..."]))
	check(center(1, 1) in grid.find_path(center(0, 0), center(2, 0), ForesimGrid2D.PATH_CELLS))
	grid.fill_weight_scale_region(Rect2i(0, 1, 3, 1), 50)
	check(center(1, 0) in grid.find_path(center(0, 0), center(2, 0), ForesimGrid2D.PATH_CELLS))


func test_dark_opaque_pixels_are_solid_in_any_format() -> void:
	for format: Image.Format in [Image.FORMAT_LA8, Image.FORMAT_RGBA8, Image.FORMAT_RGBAF]:
		var image := Image.create_empty(2, 2, false, format)
		image.set_pixel(0, 0, Color.WHITE)
		image.set_pixel(1, 0, Color(0.3, 0.3, 0.3))
		image.set_pixel(0, 1, Color.BLACK)
		image.generate_mipmaps()
		check_equal(solid_cells(grid_of(image)), ".##.")
		check_equal(image.get_format(), format)


func test_a_compressed_image_is_read() -> void:
	var white_block := PackedByteArray([255, 255, 0, 0, 0, 0, 0, 0])
	var black_block := PackedByteArray([0, 0, 0, 0, 0, 0, 0, 0])
	var image := Image.create_from_data(8, 4, false, Image.FORMAT_DXT1, white_block + black_block)
	check_equal(solid_cells(grid_of(image)), "....####".repeat(4))


func test_cells_can_be_changed() -> void:
	var grid := ForesimGrid2D.new()
	grid.set_from_tile_map_layer(layer_of(["...", "...", "..."], Vector2i(10, 20)))
	grid.fill_solid_region(Rect2i(11, 20, 2, 2))
	grid.set_point_solid(Vector2i(12, 21), false)
	check_equal(grid.fill_solid_region(Rect2i(10, 20, 0, 3)), OK)
	check_equal(solid_cells(grid), ".##.#....")
	check_equal(grid.find_path(center(10, 20), center(12, 21), ForesimGrid2D.PATH_CELLS).size(), 6)


func test_the_closest_free_position_and_lines_of_sight() -> void:
	var grid := grid_of(image_of(ROOM))
	check_equal(grid.get_closest_free_position(Vector2(3, 5)), Vector2(3, 5))
	check_equal(grid.get_closest_free_position(center(4.2, 1)), center(5, 1))
	check_equal(grid.get_closest_free_position(center(-40, 2)), center(0, 2))
	check(grid.has_line_of_sight(center(0, 3), center(7, 3)))
	check(not grid.has_line_of_sight(center(0, 1), center(7, 1)))
	grid.fill_solid_region(grid.get_region())
	check_equal(grid.get_closest_free_position(Vector2.ZERO), Vector2.INF)
