# A rigid body that keeps still until something touches it, or `sleeping` is turned off.
# Stonewright writes this file again at every export.
extends RigidBody3D


func _ready() -> void:
	force_update_transform()  # which would otherwise come later, and wake it
	sleeping = true
