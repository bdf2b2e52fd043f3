extends "suite.gd"

const CLASSES := ["ForesimGrid2D", "ForesimFlowField2D", "ForesimLearner2D", "ForesimAgents"]
const SET_UP := ["set_from_tile_map_layer", "set_from_image", "set_grid", "set_targets", "load_from_buffer"]
const EXTREMES := {
	TYPE_BOOL: [false, true],
	TYPE_INT: [0, 1, -1, 1 << 40, -(1 << 62)],
	TYPE_FLOAT: [0.0, 1.0, -1.0, 1e-300, 1e300, NAN],
	TYPE_VECTOR2: [Vector2(8, 8), Vector2(-3e38, 3e38), Vector2.INF],
	TYPE_VECTOR2I: [Vector2i.ZERO, Vector2i.MIN, Vector2i.MAX],
	TYPE_RECT2I: [Rect2i(), Rect2i(1, 1, -1, -1), Rect2i(Vector2i.ONE, Vector2i.MAX)],
	TYPE_PACKED_BYTE_ARRAY: [[], [1, 2, 3]],
	TYPE_PACKED_FLOAT32_ARRAY: [[], [3e38, 0, 0, 0], ["text"]],
	TYPE_PACKED_VECTOR2_ARRAY: [[], [Vector2(3e38, 0)], [Vector2.INF], [null]],
}


func test_every_method_says_what_must_come_first() -> void:
	for name: String in CLASSES:
		var object: Object = ClassDB.instantiate(name)
		for method in ClassDB.class_get_method_list(name, true):
			if method.name not in SET_UP:
				var arguments: Array = method.args.map(func(each): return EXTREMES[each.type][0])
				refused("; call ", object.callv.bind(method.name, arguments))


func test_objects_still_work_after_extreme_arguments() -> void:
	var grid := grid_of(image_of(ROOM))
	var learner := ForesimLearner2D.new()
	learner.set_grid(grid)
	var field := field_to(grid, [center(0, 0)])
	var agents := ForesimAgents.new()
	agents.load_from_buffer(FileAccess.get_file_as_bytes("res://cartpole.safetensors"))
	var objects := [null, self, grid, ForesimGrid2D.new(), field, image_of(ROOM), layer_of(ROOM)]
	var pools := EXTREMES.merged({TYPE_OBJECT: objects})
	seed(1)
	for i in 3000:
		var object: Object = [grid, field, learner, agents].pick_random()
		var method: Dictionary = ClassDB.class_get_method_list(object.get_class(), true).pick_random()
		object.callv(method.name, method.args.map(func(each): return pools[each.type].pick_random()))
	for message in errors.take():
		check(message.begins_with("Foresim"), message)
	grid.set_from_image(image_of(["..."]), CELL)
	field.set_targets([center(0, 0)])
	check(field.update())
	check_equal(field.get_cost(center(2, 0)), 2 * CELL)


func test_wrong_types_and_counts() -> void:
	var grid: Variant = grid_of(image_of(ROOM))
	refused("from String to Vector2", func(): return grid.find_path(Vector2.ZERO, "there"))
	refused("from Nil to Vector2", func(): return grid.find_path(null, Vector2.ZERO))
	refused("Expected 2 argument", func(): return grid.find_path(Vector2.ZERO))
	refused("Expected 0 argument", func(): return grid.get_region(1))
	refused("argument 1", func(): return grid.set_from_image("map.png"))
	refused("must be of class Image", func(): return grid.set_from_image(ImageTexture.new()))
	var field: Variant = ForesimFlowField2D.new()
	refused("must be of class ForesimGrid2D", func(): return field.set_grid(ForesimAgents.new()))


func pass_a_freed_layer(grid: ForesimGrid2D) -> Error:
	var layer := TileMapLayer.new()
	layer.free()
	return grid.set_from_tile_map_layer(layer, 0.0, false)


func test_bad_maps_leave_the_grid_as_it_was() -> void:
	var grid := grid_of(image_of(ROOM))
	var message := "ForesimGrid2D.set_from_image(): image is null, or has been freed."
	check_equal(refused(message, func(): return grid.set_from_image(null)), ERR_INVALID_PARAMETER)
	refused("has been freed", pass_a_freed_layer.bind(grid))
	refused("the image is empty", func(): return grid.set_from_image(Image.new()))
	refused("cell_size is 0", func(): return grid.set_from_image(image_of(["."]), 0))
	refused("agent_radius is -1", func(): return grid.set_from_image(image_of(["."]), 1, -1))
	refused("the layer is empty", func(): return grid.set_from_tile_map_layer(layer_of([])))

	var layer := layer_of([".~"])
	var read := func(): return grid.set_from_tile_map_layer(layer)
	layer.get_cell_tile_data(Vector2i(1, 0)).set_custom_data("weight_scale", -2.0)
	refused("a tile's weight_scale is -2", read)
	layer.set_cell(Vector2i(30000, 30000), 0, Vector2i.ZERO)
	refused("the number of cells", read)
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	refused("must be square", read)
	layer.tile_set = null
	refused("has no TileSet", read)
	check_equal(grid.find_path(center(0, 0), center(7, 0), ForesimGrid2D.PATH_CELLS).size(), 9)


func test_values_out_of_range() -> void:
	var grid := grid_of(image_of(ROOM))
	var field := field_to(grid, [center(0, 0)])
	var unknown_shape: Variant = 3
	check(refused("NAN or INF in to", func(): return grid.find_path(Vector2.ZERO, Vector2.INF)).is_empty())
	refused("shape is 3", func(): return grid.find_path(Vector2.ZERO, Vector2.ZERO, unknown_shape))
	refused("not within the grid's 8x4", func(): return grid.set_point_solid(Vector2i(8, 0)))
	refused("weight_scale is 0", func(): return grid.fill_weight_scale_region(Rect2i(0, 0, 1, 1), 0))
	refused("budget is negative", func(): return field.update(-1))
	refused("positions is empty", func(): return field.set_targets([]))
	refused("NAN or INF in positions", func(): return field.get_directions([Vector2(NAN, 0)]))
	check_equal(refused("index", func(): return grid.build_index(1)), ERR_OUT_OF_MEMORY)


func test_steps_out_of_order() -> void:
	var grid := grid_of(image_of(ROOM))
	var field := ForesimFlowField2D.new()
	var learner := ForesimLearner2D.new()
	refused("the grid has no map", func(): return field.set_grid(ForesimGrid2D.new()))
	refused("the grid has no map", func(): return learner.set_grid(ForesimGrid2D.new()))
	field.set_grid(grid)
	refused("call set_targets()", func(): return field.update())
	refused("call update()", func(): return field.get_direction(Vector2.ZERO))
	learner.set_grid(grid)
	grid.load_costs_from_buffer(grid.save_costs_to_buffer())
	check_equal(refused("call set_grid() again", learner.apply), ERR_UNCONFIGURED)


func test_models_of_other_kinds() -> void:
	var grid := grid_of(image_of(ROOM))
	var load_costs := grid.load_costs_from_buffer
	refused("Value Iteration", load_costs.bind(FileAccess.get_file_as_bytes("res://vin.safetensors")))
	refused("policy", load_costs.bind(FileAccess.get_file_as_bytes("res://cartpole.safetensors")))


func test_threads_that_share_a_grid_get_a_path_or_an_error() -> void:
	var grid := grid_of(blank_image(200, 200))
	grid.fill_weight_scale_region(Rect2i(50, 0, 100, 190), 3)
	var find := func(): return grid.find_path(center(0, 0), center(199, 0), ForesimGrid2D.PATH_CELLS)
	var expected: PackedVector2Array = find.call()
	var find_often := func():
		for i in 50:
			grid.find_path(center(0, i), center(199, 9), ForesimGrid2D.PATH_CELLS)
			check(find.call() in [expected, PackedVector2Array()])
	var thread := Thread.new()
	thread.start(find_often)
	find_often.call()
	thread.wait_to_finish()
	for message in errors.take():
		check("in use by another thread" in message, message)
	check_equal(find.call(), expected)
