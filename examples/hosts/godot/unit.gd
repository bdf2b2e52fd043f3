extends RefCounted
## One unit. It says which way it wants to go, and moves as Godot's avoidance allows.

const RADIUS := 4.0
const SPEED := 70.0

var position: Vector2
var velocity: Vector2
var progress := 1.0 ## Its recent speed the way it wants to go, as a share of SPEED.
var _agent := NavigationServer2D.agent_create()


func _init(map: RID, start: Vector2) -> void:
	position = start
	NavigationServer2D.agent_set_map(_agent, map)
	NavigationServer2D.agent_set_avoidance_enabled(_agent, true)
	NavigationServer2D.agent_set_avoidance_callback(_agent, _on_safe_velocity)
	NavigationServer2D.agent_set_radius(_agent, RADIUS + 1)
	NavigationServer2D.agent_set_max_speed(_agent, SPEED)
	NavigationServer2D.agent_set_neighbor_distance(_agent, 8 * RADIUS)
	NavigationServer2D.agent_set_max_neighbors(_agent, 10)
	NavigationServer2D.agent_set_time_horizon_agents(_agent, 0.3)
	NavigationServer2D.agent_set_time_horizon_obstacles(_agent, 0.1)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		NavigationServer2D.free_rid(_agent)


## Take the step that avoidance chose last, and ask it for the next.
func step(direction: Vector2, delta: float) -> void:
	position += velocity * delta
	progress = lerpf(progress, velocity.dot(direction) / SPEED, 2 * delta)
	NavigationServer2D.agent_set_position(_agent, position)
	NavigationServer2D.agent_set_velocity(_agent, direction * SPEED)


func _on_safe_velocity(safe_velocity: Vector2) -> void:
	velocity = safe_velocity
