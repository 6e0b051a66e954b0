"""Runs the import script in Blender, on a run of a pool under a swaying box named `paddle`.

    python tests/blender.py -- SCRIPT FOLDER
    blender --background --python tests/blender.py -- SCRIPT FOLDER

The `bpy` module has no translations. A Blender that has them is put into Japanese.
"""

import runpy
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

script, folder = sys.argv[-2], Path(sys.argv[-1]).resolve()


def import_at(frame: int) -> Any:
    sys.argv = [script, "--", str(folder), "--frame", str(frame)]
    runpy.run_path(script)
    return bpy.context.scene


def picture(scene: Any) -> Any:
    scene.render.resolution_x, scene.render.resolution_y = 64, 36
    scene.cycles.samples, scene.cycles.use_denoising = 8, False
    scene.render.filepath = str(folder / "picture.png")
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (-1, 4))


if bpy.app.build_options.international:
    bpy.context.preferences.view.language = "ja_JP"
    bpy.context.preferences.view.use_translate_new_dataname = True
own = bpy.context.scene
own_objects, own_camera = set(own.objects), own.camera

scene = import_at(0)
assert len(own_objects) == 3 and set(own.objects) == own_objects and own.camera == own_camera
assert not own_objects & set(scene.objects)
red, _, blue, _ = picture(scene).T
assert 0.02 < np.mean(blue - red > 0.08) < 0.5, "the picture shows no water"
at_first, count = len(scene.objects["surface"].data.vertices), len(bpy.data.objects)

bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
bpy.ops.wm.open_mainfile(filepath=str(folder / "saved.blend"))
scene = import_at(1)
assert len(bpy.data.objects) == count
assert 0 < len(scene.objects["surface"].data.vertices) != at_first
assert abs(scene.objects["paddle"].location.x - 0.05) < 1e-3
