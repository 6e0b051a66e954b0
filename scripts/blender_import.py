"""Imports a folder of Undine's results into Blender as an animation.

    undine blender-script > blender_import.py
    blender --python blender_import.py -- FOLDER
    blender --background --python blender_import.py -- FOLDER --frame 30 --render picture.png

The folder needs `output.surface = true` and the PLY format. The animation gets a scene of its own, and
the file's other scenes stay as they are. The liquid is read anew for each frame, so run the script again
after opening a saved .blend file: it then goes on with the scene that it made.
"""

import argparse
import atexit
import csv
import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

# Undine's y is Blender's z.
UPRIGHT = Matrix.Rotation(math.pi / 2, 4, "X")

PLY_TYPES = {"float": "<f4", "double": "<f8"}

# Custom properties, which a .blend file keeps: the folder of results, and the stem of an object's files in it.
FOLDER_KEY = "undine_folder"
FILES_KEY = "undine_files"


def read_ply(path: Path) -> tuple[Any, Any]:
    """Blender's own importer drops the velocity, and cannot run while a frame changes."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    counts = {words[1]: int(words[2]) for words in lines if words[0] == "element"}
    fields = [(words[2], PLY_TYPES[words[1]]) for words in lines if words[0] == "property" and words[1] != "list"]
    vertices = np.frombuffer(body, fields, counts["vertex"])
    face = np.dtype([("sides", "u1"), ("corners", "<i4", 3)])
    return vertices, np.frombuffer(body, face, counts.get("face", 0), vertices.nbytes)["corners"]


def load(mesh: Any, path: Path, origin: Any) -> None:
    mesh.clear_geometry()
    if not path.exists():
        return
    vertices, triangles = read_ply(path)
    mesh.from_pydata((np.stack([vertices[axis] for axis in "xyz"], 1) - origin).tolist(), [], triangles.tolist())
    if "vx" in vertices.dtype.names:
        mesh.polygons.foreach_set("use_smooth", [True] * len(triangles))
        # Cycles blurs motion by an attribute of this name.
        velocity = mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
        velocity.data.foreach_set("vector", np.stack([vertices["v" + axis] for axis in "xyz"], 1).ravel())
    mesh.update()


def add(name: str, data: Any, parent: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    added.parent = parent
    parent.users_collection[0].objects.link(added)
    return added


def shader_inputs(owner: Any, node_type: str) -> Any:
    """Of a new material or world. Blender names its nodes in the user's language, so this goes by type."""
    if owner.node_tree is None:
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == node_type).inputs


def add_mesh(name: str, parent: Any, color: list[float], is_clear: bool = False) -> Any:
    material = bpy.data.materials.new(name)
    inputs = shader_inputs(material, "BSDF_PRINCIPLED")
    material.diffuse_color = inputs["Base Color"].default_value = [part**2.2 for part in color[:3]] + [1]
    inputs["Alpha"].default_value = color[3] if len(color) > 3 else 1
    if is_clear:
        inputs["Transmission Weight" if "Transmission Weight" in inputs else "Transmission"].default_value = 1
        inputs["Roughness"].default_value = 0
        inputs["IOR"].default_value = 1.333
    mesh = bpy.data.meshes.new(name)
    mesh.materials.append(material)
    return add(name, mesh, parent)


def animate(solid: Any, column: str, poses: list[dict[str, str]], origin: Any) -> None:
    solid.rotation_mode = "QUATERNION"
    for frame, pose in enumerate(poses):
        shift = np.array([float(pose[f"{column}.{axis}"]) for axis in "xyz"])
        w, *axis = [float(pose[f"{column}.q{part}"]) for part in "wxyz"]
        # What the turn does to `origin`, in double precision, which Blender's own vectors lack.
        solid.location = shift + 2 * np.cross(axis, np.cross(axis, origin) + w * origin)
        rotation = Quaternion([w, *axis])
        rotation.make_compatible(solid.rotation_quaternion)
        solid.rotation_quaternion = rotation
        solid.keyframe_insert("location", frame=frame)
        solid.keyframe_insert("rotation_quaternion", frame=frame)


def add_stage(scene: Any, root: Any, low: Any, high: Any) -> None:
    """A floor, a sky, a sun and a camera that sees the tank."""
    middle, size = (low + high) / 2, (high - low).length
    corners = [middle + 20 * size * Vector((x, 0, z)) for x, z in [(-1, -1), (-1, 1), (1, 1), (1, -1)]]
    floor = add_mesh("floor", root, [0.6, 0.6, 0.6]).data
    floor.from_pydata([(x, low.y - 1e-3 * size, z) for x, _, z in corners], [], [(0, 1, 2, 3)])
    scene.world = bpy.data.worlds.new("sky")
    shader_inputs(scene.world, "BACKGROUND")["Color"].default_value = (0.75, 0.85, 1, 1)
    sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    sun.rotation_euler = (0.6, -0.4, 0)
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    for added in sun, scene.camera:
        scene.collection.objects.link(added)
    scene.camera.data.clip_start, scene.camera.data.clip_end = 0.01 * size, 100 * size
    back = UPRIGHT @ Vector((0.4, 0.45, 1)).normalized()
    scene.camera.location = UPRIGHT @ middle + 2.1 * size * back
    scene.camera.rotation_euler = back.to_track_quat("Z", "Y").to_euler()


def follow_files(shown: Any, folder: Path, stem: str) -> None:
    shown[FOLDER_KEY], shown[FILES_KEY] = str(folder), stem


def build_scene(folder: Path, about: Any) -> Any:
    with (folder / "poses.csv").open(newline="") as file:
        poses = list(csv.DictReader(file))
    scene, collection = bpy.data.scenes.new("Undine"), bpy.data.collections.new("Undine")
    scene.collection.children.link(collection)
    root = bpy.data.objects.new("Undine", None)
    collection.objects.link(root)
    root.matrix_world = UPRIGHT
    low, high, origin = np.array([about["tank"]["min"], about["tank"]["max"], about["origin"]], float)
    add_stage(scene, root, Vector(low - origin), Vector(high - origin))
    for solid in about["solids"]:
        added = add_mesh(solid["name"] or solid["pose"], root, solid["color"])
        load(added.data, folder / solid["file"], origin)
        animate(added, solid["pose"], poses, origin)
    for liquid in about["liquids"]:
        color = [math.sqrt(part) for part in liquid["color"]]
        follow_files(add_mesh(liquid["files"], root, color, is_clear=True), folder, liquid["files"])
    foam = add("foam", bpy.data.meshes.new("foam"), root)
    follow_files(foam, folder, "foam")
    foam.instance_type = "VERTS"
    speck = [0.25 * about["spacing"] * Vector(corner) for corner in [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]]
    add_mesh("speck", foam, [1, 1, 1]).data.from_pydata(speck, [], [(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)])

    scene.frame_start, scene.frame_end = 0, len(poses) - 1
    scene.render.fps = max(round(about["fps"]), 1)
    scene.render.fps_base = scene.render.fps / about["fps"]
    scene.render.engine = "CYCLES"
    scene.render.use_lock_interface = True
    scene[FOLDER_KEY] = str(folder)
    return scene


def import_run(folder: Path) -> Any:
    if not (folder / "surface_0000.ply").exists():
        sys.exit(f"{folder} has no surface_0000.ply: it needs output.surface=true and output.mesh_format=ply")
    about = json.loads((folder / "scene.json").read_text(encoding="utf-8"))
    earlier = [scene for scene in bpy.data.scenes if scene.get(FOLDER_KEY) == str(folder)]
    scene = earlier[0] if earlier else build_scene(folder, about)

    # Any scene that links the collection plays it.
    def show(playing: Any, _: Any = None) -> None:
        for shown in playing.objects:
            if shown.get(FOLDER_KEY) == str(folder):
                path = folder / f"{shown[FILES_KEY]}_{playing.frame_current:04}.ply"
                load(shown.data, path, np.array(about["origin"], float))

    bpy.app.handlers.frame_change_pre.append(show)
    # As a Python module, Blender 4.5 never exits while a handler is left.
    atexit.register(bpy.app.handlers.frame_change_pre.clear)
    for window in bpy.context.window_manager.windows:
        window.scene = scene
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(description="Imports a folder of Undine's results.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--frame", type=int, default=0)
    parser.add_argument("--render", type=Path, help="a picture of that frame, at draft quality")
    arguments = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])
    scene = import_run(arguments.folder.resolve())
    if not 0 <= arguments.frame <= scene.frame_end:
        sys.exit(f"the frames are 0 to {scene.frame_end}")
    scene.frame_set(arguments.frame)
    if arguments.render:
        scene.cycles.samples, scene.cycles.use_denoising = 24, False
        scene.render.resolution_percentage = 40
        scene.render.filepath = str(arguments.render.resolve())
        bpy.ops.render.render(write_still=True, scene=scene.name)


main()
