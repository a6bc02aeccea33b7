# Puts the scene that is asked for in the level, waits a second, and plays its animation.
# Answers with each rigid body's "mass" and "parts", and its "places" at the start, then, and later.
extends "question.gd"


func answer(path: Variant) -> Variant:
	add_scene("res://level/level.glb")
	var scene := add_scene(path)
	var bodies := scene.find_children("*", "RigidBody3D")
	var found := {}
	for body: RigidBody3D in bodies:
		found[body.name] = {"mass": body.mass, "parts": body.get_children().map(kind), "places": []}
	for frames: int in [0, 60, 300]:
		for _frame in frames:
			await physics_frame
		for body: RigidBody3D in bodies:
			found[body.name]["places"].append(to_blender(body.global_position))
		if frames == 60:
			var player: AnimationPlayer = scene.find_children("*", "AnimationPlayer")[0]
			player.play(player.get_animation_list()[0])
	return found


func kind(node: Node) -> String:
	return node.shape.get_class() if node is CollisionShape3D else node.get_class()
