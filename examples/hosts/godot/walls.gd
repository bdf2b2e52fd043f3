extends TileMapLayer
## The level. A game would paint this layer in the editor.

const TILE := 16
const COLOR := Color("333d4f")
const BLOCKS: Array[Rect2i] = [
	Rect2i(0, 0, 60, 1), Rect2i(0, 33, 60, 1), Rect2i(0, 1, 1, 32), Rect2i(59, 1, 1, 32),
	Rect2i(29, 1, 2, 14), Rect2i(29, 18, 2, 15), # The gap lies between these two.
	Rect2i(18, 7, 3, 5), Rect2i(17, 21, 4, 4), Rect2i(38, 11, 3, 11), Rect2i(46, 24, 7, 3),
]


func _ready() -> void:
	tile_set = _make_tile_set()
	for block in BLOCKS:
		for y in range(block.position.y, block.end.y):
			for x in range(block.position.x, block.end.x):
				set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
		_add_obstacle(Rect2(block.position * TILE, block.size * TILE))


func _make_tile_set() -> TileSet:
	var image := Image.create_empty(TILE, TILE, false, Image.FORMAT_RGB8)
	image.fill(COLOR)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.create_tile(Vector2i.ZERO)
	var tiles := TileSet.new()
	tiles.add_source(atlas)
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "solid")
	tiles.set_custom_data_layer_type(0, TYPE_BOOL)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_custom_data("solid", true)
	return tiles


## Godot's avoidance knows nothing of tiles, and would push units into them.
func _add_obstacle(box: Rect2) -> void:
	var obstacle := NavigationObstacle2D.new()
	obstacle.vertices = [
		box.position, Vector2(box.end.x, box.position.y), box.end, Vector2(box.position.x, box.end.y)
	]
	add_child(obstacle)
