"""Starts the gpu module in the bpy module. This crashes where there is no graphics driver."""

import bpy


def start_graphics() -> None:
    import gpu

    if hasattr(gpu, "init"):
        gpu.init()
        return
    # Blender 4.5 has no such call, but keeps the context of a render.
    scene = bpy.data.scenes.new("Graphics")
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.display.render_aa = "OFF"
    bpy.ops.render.render(scene=scene.name)
    bpy.data.batch_remove([scene, scene.camera, scene.camera.data])


if __name__ == "__main__":
    start_graphics()
