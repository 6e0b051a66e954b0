"""Reads a run of tests/undine/exports.rs with meshio and VTK: readers.py FOLDER PARTICLES MESHES."""

import csv
import json
import sys
from pathlib import Path

import meshio
import numpy as np
import vtk
from vtk.util.numpy_support import vtk_to_numpy

folder, particle_format, mesh_format = Path(sys.argv[1]), *sys.argv[2:]
SPEED = [0.3, 0, 0]
about = json.loads((folder / "scene.json").read_text())
corner = np.array(about["tank"]["min"])


def by_vtk(path):
    reader = {".vtk": vtk.vtkUnstructuredGridReader, ".ply": vtk.vtkPLYReader, ".obj": vtk.vtkOBJReader}[path.suffix]()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def volume_of(mesh):
    """Positive if it faces outward. Each edge must be run along once each way."""
    triangles = mesh.cells_dict["triangle"]
    edges = [(int(triangle[side]), int(triangle[side - 1])) for triangle in triangles for side in range(3)]
    assert len(set(edges)) == len(edges) and set(edges) == {(b, a) for a, b in edges}
    return np.linalg.det(mesh.points[triangles] - corner).sum() / 6


def vectors(data, prefix):
    return np.stack([data[prefix + axis] for axis in "xyz"], 1)


path = folder / f"particles_0000.{particle_format}"
if particle_format == "csv":
    table = np.genfromtxt(path, delimiter=",", names=True)
    points, data = vectors(table, ""), {name: table[name] for name in table.dtype.names}
else:
    read = meshio.read(path)
    points, data = read.points, read.point_data
    by_other = vtk_to_numpy(by_vtk(path).GetPoints().GetData())
    assert np.array_equal(points.astype(by_other.dtype), by_other)
assert np.allclose((points - corner).min(0), about["spacing"] / 2, atol=1e-4)
assert sorted(data["id"].ravel()) == list(range(len(points))) and "pressure" in data and "density" not in data
assert np.allclose(data["velocity"] if particle_format == "vtk" else vectors(data, "v"), SPEED, atol=0.01)

poses = list(csv.DictReader((folder / "poses.csv").open()))
for frame in [0, len(poses) - 1]:
    path = folder / f"surface_{frame:04}.{mesh_format}"
    surface, same = meshio.read(path), by_vtk(path)
    error = volume_of(surface) / (len(points) * about["spacing"] ** 3) - 1
    print(f"volume of frame {frame}: {error:+.4f}")
    assert abs(error) < 0.03 and same.GetNumberOfPolys() == len(surface.cells_dict["triangle"])
    data = surface.point_data
    normals, velocities = (vectors(data, "n"), vectors(data, "v")) if mesh_format == "ply" else (data["obj:vn"], data["obj:vt"])
    x, y, z = (surface.points - corner).T
    top = (y > 0.15) & (abs(x - 0.15) < 0.1) & (abs(z - 0.1) < 0.05)
    print(f"roughness: {y[top].std() / about['spacing']:.3f} spacings")
    assert normals[top, 1].min() > 0.95 and np.allclose(velocities[top, 0].mean(), SPEED[0], atol=0.02)

solid = meshio.read(folder / about["solids"][0]["file"])
assert np.isclose(volume_of(solid), 0.05**3)
assert np.isclose(float(poses[-1]["solid_paddle.x"]), 0.05 * np.sin(2 * np.pi * float(poses[-1]["t"]) / 4), atol=1e-5)
assert by_vtk(folder / "foam_0000.ply").GetNumberOfPoints() == 0
