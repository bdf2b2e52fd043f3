extends Node2D
## A crowd goes through a narrow gap. A flow field says which way each unit should go, and Godot's
## avoidance keeps the units apart.

const Unit := preload("unit.gd")
const COUNT := 500
const ARROW_SPACING := 32
const ARRIVAL_RADIUS := 80.0
const HELD_UP := Color("e4572e")
const MOVING := Color("1b7fbd")
const TARGET := Color("2a9d5c")

var grid := ForesimGrid2D.new()
var field := ForesimFlowField2D.new()
var units: Array[Unit] = []
var target := Vector2(840, 200)


func _ready() -> void:
	grid.set_from_tile_map_layer($Walls, Unit.RADIUS)
	field.set_grid(grid)
	field.set_targets([target])
	field.update()
	for i in COUNT:
		var start := Vector2(32 + 12 * (i % 20), 72 + 18 * floori(i / 20.0))
		start += Vector2.from_angle(i) # Not quite in rows.
		units.append(Unit.new(get_world_2d().navigation_map, start))


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed:
		target = grid.get_closest_free_position(make_input_local(event).position)
		field.set_targets([target])


func _physics_process(delta: float) -> void:
	field.update(20_000) # After a click. Until the new field is ready, the old one steers.
	for unit in units:
		unit.step(field.get_direction(unit.position), delta)
	queue_redraw()


func _draw() -> void:
	_draw_arrows()
	draw_circle(target, ARRIVAL_RADIUS, Color(TARGET, 0.15), true, -1, true)
	for unit in units:
		var color := HELD_UP.lerp(MOVING, smoothstep(0.3, 0.5, unit.progress))
		if unit.position.distance_to(target) < ARRIVAL_RADIUS:
			color = TARGET
		draw_circle(unit.position, Unit.RADIUS - 0.5, color, true, -1, true)


func _draw_arrows() -> void:
	var lines := PackedVector2Array()
	var size := get_viewport_rect().size
	for y in range(72, size.y - 32, ARROW_SPACING):
		for x in range(40, size.x - 32, ARROW_SPACING):
			var at := Vector2(x, y)
			if field.get_cost(at) == INF:
				continue
			var arm := 6 * field.get_direction(at)
			var tip := at + arm
			lines.append_array([tip, tip - 2 * arm])
			lines.append_array([tip, tip - arm.rotated(0.5), tip, tip - arm.rotated(-0.5)])
	draw_multiline(lines, Color("c5c2b8"), 0.6, true)
