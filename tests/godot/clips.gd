# Plays clips one after another, and tells what each player lists and where some nodes are.
extends "question.gd"


func answer(question: Variant) -> Variant:
	var scene := add_scene(question["scene"])
	var found := {"players": {}, "places": [], "extras": {}}
	for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer"):
		var clips := {}
		for name in player.get_animation_list():
			var clip := player.get_animation(name)
			clips[name] = {"seconds": clip.length, "loops": clip.loop_mode == Animation.LOOP_LINEAR}
		found["players"][str(scene.get_path_to(player))] = clips
	for node in scene.find_children("*"):
		found["extras"][node.name] = node.get_meta("extras", {})
	for step: Dictionary in question["steps"]:
		var player: AnimationPlayer = scene.get_node(step["player"])
		player.play(step["clip"])
		player.seek(step["seconds"], true)
		player.pause()
		await process_frame
		await process_frame
		var places := {}
		for name: String in question["nodes"]:
			places[name] = to_blender(scene.find_child(name).global_position)
		found["places"].append(places)
	return found
