extends SceneTree
## One route on Moving AI's maps, against AStarGrid2D with jumping on and off, all called from GDScript.
## Ours, like a jumping search, gives only the points where it turns. The one argument is the maps' folder.

const MAPS := ["den312d", "Paris_1_256", "brc202d", "Aftershock", "maze512-1-0", "Berlin_0_1024"]
const TRIPS := 50
const ROUNDS := 7
const MOST_MICROSECONDS := 1e6 # A rival that has used this much on a map runs no more rounds.
const TOLERANCE := 0.01 # In cells. The scenarios round their lengths.
const COLUMNS := ["jumping", "not jumping", "no index", "index", "building, ms"]


class Trip:
	var from: Vector2i
	var to: Vector2i
	var length: float


func _initialize() -> void:
	print("%-22s%26s%26s" % ["", "AStarGrid2D", "ForesimGrid2D"])
	print("%-22s" % "us a route", "%13s".repeat(COLUMNS.size()) % COLUMNS, "  shortest, of ", TRIPS)
	var means := [1.0, 1.0, 1.0, 1.0]
	var agree := true
	for name: String in MAPS:
		var path := OS.get_cmdline_user_args()[0].path_join(name + ".map")
		if not FileAccess.file_exists(path) or not FileAccess.file_exists(path + ".scen"):
			printerr("There is no ", path, ", or no scenario beside it.")
			quit(1)
			return
		var row := _race(_read_map(path), _read_trips(path + ".scen"))
		print("  %-20s" % name, "%13.1f".repeat(5) % (row.times + [row.building]), "  ", row.shortest)
		for i in means.size():
			means[i] *= row.times[i] ** (1.0 / MAPS.size())
		agree = agree and row.shortest.count(TRIPS) == means.size()
	print("  %-20s" % "geometric mean", "%13.1f".repeat(4) % means)
	for peer in 2:
		var ratios := [means[peer] / means[2], means[peer] / means[3]]
		print("  %-46s%13.1f%13.1f" % (["times as fast as " + COLUMNS[peer]] + ratios))
	if not agree:
		printerr("Some routes do not have the length that their scenario lists.")
	quit(0 if agree else 1)


func _read_map(path: String) -> Image:
	var rows := FileAccess.get_file_as_string(path).replace("\r", "").split("\n", false).slice(4)
	var pixels := "".join(rows).to_ascii_buffer()
	var ground := ".GS".to_ascii_buffer()
	for i in pixels.size():
		pixels[i] = 255 if pixels[i] in ground else 0
	return Image.create_from_data(rows[0].length(), rows.size(), false, Image.FORMAT_L8, pixels)


## The scenario's rows are sampled evenly, short to long.
func _read_trips(path: String) -> Array[Trip]:
	var lines := FileAccess.get_file_as_string(path).split("\n", false).slice(1)
	var trips: Array[Trip] = []
	for i in TRIPS:
		var fields := lines[floori(float(i) * lines.size() / TRIPS)].replace("\t", " ").split(" ", false)
		var trip := Trip.new()
		trip.from = Vector2i(fields[4].to_int(), fields[5].to_int())
		trip.to = Vector2i(fields[6].to_int(), fields[7].to_int())
		trip.length = fields[8].to_float()
		trips.append(trip)
	return trips


func _make_astar(image: Image) -> AStarGrid2D:
	var astar := AStarGrid2D.new()
	astar.region = Rect2i(Vector2i.ZERO, image.get_size())
	astar.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	astar.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	astar.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	astar.update()
	for y in image.get_height():
		for x in image.get_width():
			astar.set_point_solid(Vector2i(x, y), image.get_pixel(x, y).r == 0)
	return astar


func _routes_of_astar(astar: AStarGrid2D, jumps: bool, trips: Array[Trip]) -> Array[PackedVector2Array]:
	astar.jumping_enabled = jumps
	var routes: Array[PackedVector2Array] = []
	for trip in trips:
		routes.append(astar.get_point_path(trip.from, trip.to))
	return routes


func _routes_of_grid(grid: ForesimGrid2D, trips: Array[Trip]) -> Array[PackedVector2Array]:
	const HALF := Vector2(0.5, 0.5)
	var routes: Array[PackedVector2Array] = []
	for trip in trips:
		routes.append(grid.find_path(Vector2(trip.from) + HALF, Vector2(trip.to) + HALF, ForesimGrid2D.PATH_TURNS))
	return routes


func _count_shortest(routes: Array[PackedVector2Array], trips: Array[Trip]) -> int:
	var count := 0
	for i in trips.size():
		var length := 0.0
		for j in range(1, routes[i].size()):
			length += routes[i][j].distance_to(routes[i][j - 1])
		count += int(absf(length - trips[i].length) < TOLERANCE)
	return count


## The rivals take turns, and each one's best round counts.
func _race(image: Image, trips: Array[Trip]) -> Dictionary:
	var plain := ForesimGrid2D.new()
	var indexed := ForesimGrid2D.new()
	plain.set_from_image(image)
	indexed.set_from_image(image)
	var began := Time.get_ticks_usec()
	indexed.build_index()
	var building := (Time.get_ticks_usec() - began) / 1e3

	var astar := _make_astar(image)
	var rivals: Array[Callable] = [
		_routes_of_astar.bind(astar, true, trips),
		_routes_of_astar.bind(astar, false, trips),
		_routes_of_grid.bind(plain, trips),
		_routes_of_grid.bind(indexed, trips),
	]
	var times := [INF, INF, INF, INF]
	var shortest := [0, 0, 0, 0]
	for each_round in ROUNDS:
		for i in rivals.size():
			if each_round > 0 and each_round * times[i] * TRIPS > MOST_MICROSECONDS:
				continue
			began = Time.get_ticks_usec()
			var routes: Array[PackedVector2Array] = rivals[i].call()
			times[i] = minf(times[i], float(Time.get_ticks_usec() - began) / TRIPS)
			shortest[i] = _count_shortest(routes, trips)
	return {"times": times, "shortest": shortest, "building": building}
