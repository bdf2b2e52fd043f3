extends "suite.gd"


func load_agents(name: String, count: int, temperature := 0.0) -> ForesimAgents:
	var agents := ForesimAgents.new()
	var bytes := FileAccess.get_file_as_bytes("res://%s.safetensors" % name)
	check_equal(agents.load_from_buffer(bytes, count, temperature), OK)
	return agents


func test_agents_with_memory_act_as_they_do_in_python() -> void:
	var agents := load_agents("pendulum", 2)
	check_equal([agents.get_observation_size(), agents.get_action_count()], [3, 1])
	var steps: Array = JSON.parse_string(FileAccess.get_file_as_string("res://pendulum.json"))
	for episode in 2:
		for step: Dictionary in steps:
			check_equal(agents.act_continuous(step.seen), PackedFloat32Array(step.done))
		agents.reset()


func test_masks_forbid_actions() -> void:
	var agents := load_agents("cartpole", 2)
	var leaning := [0, 0, 0.1, 1, 0, 0, -0.1, -1]
	check_equal(agents.act(leaning), PackedInt32Array([1, 0]))
	check_equal(agents.act(leaning, [1, 0, 0, 1]), PackedInt32Array([0, 1]))


func test_a_seed_repeats_random_actions() -> void:
	var agents := load_agents("cartpole", 1, 10)
	var runs := []
	for each_seed: int in [1, 1, 2]:
		agents.reset(0, each_seed)
		runs.append(range(40).map(func(_step): return agents.act([0, 0, 0, 0])[0]))
	check(runs[0] == runs[1] and runs[0] != runs[2], runs)


func test_mistakes_with_agents() -> void:
	var agents := load_agents("cartpole", 2)
	var bytes := FileAccess.get_file_as_bytes("res://cartpole.safetensors")
	var zeros := [0, 0, 0, 0, 0, 0, 0, 0]
	refused("missing file", func(): return agents.load_from_buffer([]))
	var cut := func(): return agents.load_from_buffer(bytes.slice(0, -9))
	check_equal(refused("ForesimAgents.load_from_buffer()", cut), ERR_INVALID_DATA)
	refused("count is 0", func(): return agents.load_from_buffer(bytes, 0))
	refused("count is 4294967297", func(): return agents.load_from_buffer(bytes, (1 << 32) + 1))
	refused("temperature", func(): return agents.load_from_buffer(bytes, 1, -1))
	refused("has 3 values, but needs 4 for each of 2 agents", func(): return agents.act([1, 2, 3]))
	refused("masks has 1 values", func(): return agents.act(zeros, [1]))
	check(refused("observations", func(): return agents.act([NAN] + zeros.slice(1))).is_empty())
	refused("call act()", func(): return agents.act_continuous(zeros))
	refused("call act_continuous()", func(): return load_agents("pendulum", 1).act([0, 0, 0]))
	refused("index is 2", func(): return agents.reset(2))
	check_equal(agents.act(zeros).size(), 2)
