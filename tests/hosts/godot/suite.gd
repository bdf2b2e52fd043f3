extends Node
## What the tests share: checks, and small levels drawn as text.

const CELL := 16.0
const ROOM: Array[String] = [
	"....#...",
	"....#...",
	"....#...",
	"........",
]


class ErrorLog extends Logger:
	var traces := {} ## Where each message was last logged.
	var _messages: Array[String] = []
	var _mutex := Mutex.new()

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_editor_notify: bool, _type: int, backtraces: Array[ScriptBacktrace]
	) -> void:
		_mutex.lock()
		_messages.append(code + rationale)
		traces[code + rationale] = "".join(backtraces)
		_mutex.unlock()

	func take() -> Array[String]:
		var taken := _messages
		_messages = []
		return taken


var errors: ErrorLog


func check(holds: bool, seen: Variant = "") -> void:
	if not holds:
		push_error("The check failed. ", seen)


func check_equal(actual: Variant, expected: Variant) -> void:
	check(actual == expected, "Got %s, but expected %s." % [actual, expected])


## The mistake must log one error, which holds `words`. Returns what the mistake returned.
func refused(words: String, mistake: Callable) -> Variant:
	var earlier := errors.take()
	var result: Variant = mistake.call()
	var logged := errors.take()
	check(earlier.is_empty(), earlier)
	check(logged.size() == 1 and words in logged[0], "Expected '%s' in %s." % [words, logged])
	return result


static func center(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 0.5) * CELL


static func length_of(path: PackedVector2Array) -> float:
	var length := 0.0
	for i in range(1, path.size()):
		length += path[i].distance_to(path[i - 1])
	return length


static func image_of(rows: Array[String]) -> Image:
	var image := Image.create_empty(rows[0].length(), rows.size(), false, Image.FORMAT_RGB8)
	for y in rows.size():
		for x in rows[y].length():
			image.set_pixel(x, y, Color.BLACK if rows[y][x] == "#" else Color.WHITE)
	return image


static func blank_image(width: int, height: int) -> Image:
	var image := Image.create_empty(width, height, false, Image.FORMAT_L8)
	image.fill(Color.WHITE)
	return image


static func grid_of(image: Image, radius := 0.0) -> ForesimGrid2D:
	var grid := ForesimGrid2D.new()
	grid.set_from_image(image, CELL, radius)
	return grid


static func field_to(grid: ForesimGrid2D, targets: PackedVector2Array) -> ForesimFlowField2D:
	var field := ForesimFlowField2D.new()
	field.set_grid(grid)
	field.set_targets(targets)
	field.update()
	return field


## "." is floor, "#" has a collision polygon, "S" is marked solid, "~" weighs 9, and " " is no tile.
func layer_of(rows: Array[String], corner := Vector2i.ZERO) -> TileMapLayer:
	const KINDS := ".#S~"
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	tiles.add_physics_layer()
	for data: Array in [[0, "solid", TYPE_BOOL], [1, "weight_scale", TYPE_FLOAT]]:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(data[0], data[1])
		tiles.set_custom_data_layer_type(data[0], data[2])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(blank_image(64, 16))
	tiles.add_source(atlas)
	for i in KINDS.length():
		atlas.create_tile(Vector2i(i, 0))
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(1)
	atlas.get_tile_data(Vector2i(2, 0), 0).set_custom_data("solid", true)
	atlas.get_tile_data(Vector2i(3, 0), 0).set_custom_data("weight_scale", 9.0)

	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in KINDS:
				layer.set_cell(corner + Vector2i(x, y), 0, Vector2i(KINDS.find(rows[y][x]), 0))
	add_child(layer)
	return layer
