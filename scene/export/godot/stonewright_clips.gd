# What glTF cannot say of a character's clips. Stonewright writes this file again at every export.
@tool
extends RefCounted


static func apply(scene: Node, characters: Array[Node]) -> void:
	var player: AnimationPlayer = scene.get_node_or_null("AnimationPlayer")
	if player == null:
		return
	for character in characters:
		var library := AnimationLibrary.new()
		var clips: Dictionary = character.get_meta("extras")["clips"]
		for name: String in clips.keys().filter(player.has_animation):
			var clip := player.get_animation(name)
			if clips[name]["loops"]:
				clip.loop_mode = Animation.LOOP_LINEAR
			library.add_animation(name.trim_prefix(character.name + "|"), clip)
		# A player plays one clip at a time, so a character in company needs its own.
		if clips and library.get_animation_list_size() < player.get_animation_list().size():
			add_player(character, library, scene)


static func add_player(character: Node, library: AnimationLibrary, scene: Node) -> void:
	var player := AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library("", library)
	character.add_child(player)
	player.owner = scene
	player.root_node = player.get_path_to(scene)
