//! The liquid's closed surface, by marching cubes (Löschner, Böttcher, Jeske & Bender 2023).

use glam::{DVec3, Vec3};
use splashsurf_lib::mesh::Mesh3d;
use splashsurf_lib::nalgebra::Vector3;
use splashsurf_lib::postprocessing::{
    par_laplacian_smoothing_inplace, par_laplacian_smoothing_normals_inplace,
};
use splashsurf_lib::sph_interpolation::SphInterpolator;
use splashsurf_lib::{Parameters, reconstruct_surface};

use super::frames::FrameData;
use super::mesh::MeshFile;
use crate::error::{Doing, Result};
use crate::geometry::Bounds;
use crate::scene::Scene;

/// In spacings.
const SUPPORT: f32 = 2.4;
const CUBE: f32 = 0.6;

/// The level at which a flat surface lies half a spacing beyond the last particles.
const LEVEL: f32 = 0.58;

const SMOOTHING_ROUNDS: usize = 12;

/// The share of the kernel that is filled around a vertex, below which it belongs to a drop and above
/// which to bulk liquid. Smoothing would shrink drops away.
const DROP_TO_BULK: [f32; 2] = [0.25, 0.45];

/// In spacings from a wall: the surface is pressed flat onto it from the first, and left alone from the second.
const PRESSED: [f64; 2] = [0.45, 1.5];

pub fn reconstruct(frame: &FrameData, liquid: u32, tank: Bounds) -> Result<MeshFile> {
    let numbered = frame.liquid.wholes("liquid").iter().zip(&frame.liquid.particles);
    let particles: Vec<_> =
        numbered.filter(|(number, _)| **number == liquid).map(|(_, particle)| particle).collect();
    if particles.is_empty() {
        return Ok(MeshFile {
            origin: frame.liquid.origin,
            moving: Some(Default::default()),
            ..MeshFile::default()
        });
    }
    // In the tank's frame, in spacings, from near the liquid: any scene is then the same to single precision.
    let (placement, spacing) = (frame.poses.tank, frame.spacing);
    let in_tank = particles.iter().map({
        let inverse = placement.inverse();
        move |particle| inverse.transform_point3(frame.liquid.origin + particle.position.as_dvec3())
    });
    let middle = Bounds::around(in_tank.clone()).center();
    let points: Vec<_> = in_tank.map(|point| to_nalgebra(((point - middle) / spacing).as_vec3())).collect();
    let parameters = Parameters { iso_surface_threshold: LEVEL, ..Parameters::new(0.5, SUPPORT, CUBE) };
    let mut mesh =
        reconstruct_surface::<i64, f32>(&points, &parameters).doing("make the liquid's surface")?.mesh;

    let ones = vec![1.0; points.len()];
    let around = SphInterpolator::new(&points, &ones, 1.0, SUPPORT + CUBE);
    // One search gives each vertex the sum of the velocities, and in `w` how filled its kernel is.
    let carried: Vec<_> = particles.iter().map(|particle| to_nalgebra(particle.velocity).push(1.0)).collect();
    let sums = around.interpolate_vector_quantity(&carried, &mesh.vertices, false);
    let velocities = sums.iter().map(|sum| from_nalgebra(&sum.xyz()) / sum.w.max(f32::MIN_POSITIVE));
    let [drop, bulk] = DROP_TO_BULK;
    let weights: Vec<_> = sums.iter().map(|sum| ((sum.w - drop) / (bulk - drop)).clamp(0.0, 1.0)).collect();
    let neighbours = mesh.vertex_vertex_connectivity();
    par_laplacian_smoothing_inplace(&mut mesh, &neighbours, SMOOTHING_ROUNDS, 1.0, &weights);

    let (low, high) = ((tank.min - middle) / spacing, (tank.max - middle) / spacing);
    for vertex in &mut mesh.vertices {
        let point = low + (from_nalgebra(vertex).as_dvec3() - low).map(pressed);
        *vertex = to_nalgebra((high - (high - point).map(pressed)).as_vec3());
    }
    let turned =
        |normal: Vec3| placement.transform_vector3(normal.as_dvec3()).as_vec3().normalize_or(Vec3::Y);
    // Marching cubes leaves slivers, whose own normals may point anywhere.
    let mut normals: Vec<_> = mesh
        .par_vertex_normals()
        .iter()
        .map(|normal| to_nalgebra(from_nalgebra(normal).normalize_or_zero()))
        .collect();
    par_laplacian_smoothing_normals_inplace(&mut normals, &neighbours, 2);
    let normals = normals.iter().map(|normal| turned(from_nalgebra(normal))).collect();
    let placed =
        |point: DVec3| (placement.transform_point3(middle + spacing * point) - frame.liquid.origin).as_vec3();
    Ok(MeshFile {
        origin: frame.liquid.origin,
        vertices: mesh.vertices.iter().map(|vertex| placed(from_nalgebra(vertex).as_dvec3())).collect(),
        moving: Some([normals, velocities.collect()]),
        triangles: mesh.triangles.iter().map(|triangle| triangle.map(|corner| corner as u32)).collect(),
    })
}

/// A vertex's new distance from a wall. It keeps their order, so that no two vertices meet.
fn pressed(distance: f64) -> f64 {
    let [flat, free] = PRESSED;
    let squeezed = 0.01 * (distance + 1.0);
    squeezed.max(distance.min(free * (distance - flat) / (free - flat)))
}

fn to_nalgebra(vector: Vec3) -> Vector3<f32> {
    vector.to_array().into()
}

fn from_nalgebra(vector: &Vector3<f32>) -> Vec3 {
    Vec3::from_slice(vector.as_slice())
}

/// A further liquid's name follows this.
const FURTHER_SURFACE: &str = "surface-";

/// What each liquid's files are called, before their number.
pub fn stems(scene: &Scene) -> impl Iterator<Item = String> {
    ["surface".to_owned()]
        .into_iter()
        .chain(scene.liquids.iter().map(|name| format!("{FURTHER_SURFACE}{name}")))
}
