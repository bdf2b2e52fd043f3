extends SceneTree
## Runs each method named test_* of each script named test_*.gd. Any error in Godot's log fails the
## test, unless the test expects it.

const Suite := preload("suite.gd")


func _initialize() -> void:
	var errors := Suite.ErrorLog.new()
	OS.add_logger(errors)
	await process_frame
	var count := 0
	var failures := 0
	for file in DirAccess.get_files_at("res://tests"):
		if not file.match("test_*.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		failures += 0 if _is_clean(errors) else 1
		for method in script.get_script_method_list():
			if method.name.begins_with("test_"):
				count += 1
				failures += 0 if await _passes(script, method.name, errors) else 1
	print("%d tests in Godot, %d failed" % [count, failures])
	OS.remove_logger(errors)
	quit(0 if count > 0 and failures == 0 else 1)


func _passes(script: GDScript, test: String, errors: Suite.ErrorLog) -> bool:
	var suite: Suite = script.new()
	suite.errors = errors
	root.add_child(suite)
	await suite.call(test)
	await process_frame
	suite.free()
	var passed := _is_clean(errors)
	print("ok      " if passed else "FAILED  ", test)
	return passed


func _is_clean(errors: Suite.ErrorLog) -> bool:
	var messages := errors.take()
	for message: String in messages.slice(0, 10):
		print(message, "\n", errors.traces[message])
	return messages.is_empty()
