//! Turns terrain into meshes, with heights from `kernels/terrain.cl`.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::error::Result;
use crate::geometry::{Mesh, PlacedMesh, Shape, Terrain};
use crate::gpu::{Buffer, Gpu, Kernel, Program, Recipe};
use crate::sim::model::Model;

/// Points along a side of the height grid.
const MOST_POINTS: f64 = 1024.0;

/// Hills that meet a wall go on this many spacings beyond it, so that the liquid finds no edge there.
const OVERHANG: f64 = 3.0;

pub fn raise_terrain(gpu: &Gpu, model: Model) -> Result<Model> {
    let mut scene = model.scene.clone();
    let shapes = scene.fills.iter_mut().map(|fill| (&mut fill.shape, 0.0));
    let shapes = shapes.chain(
        scene
            .solids
            .iter_mut()
            .map(|solid| &mut solid.shape)
            .chain(&mut scene.drains)
            .map(|shape| (shape, OVERHANG)),
    );
    let mut raised = false;
    for (shape, overhang) in shapes {
        if let Shape::Terrain(terrain) = *shape {
            *shape = Shape::Mesh(PlacedMesh::new(
                Arc::new(hills(gpu, &model, terrain, overhang * model.spacing)?),
                DAffine3::IDENTITY,
            ));
            raised = true;
        }
    }
    if raised { Model::at_spacing(&scene, model.spacing, model.auto_particles) } else { Ok(model) }
}

fn hills(gpu: &Gpu, model: &Model, terrain: Terrain, overhang: f64) -> Result<Mesh> {
    let (tank, bounds) = (model.scene.tank(), terrain.bounds);
    let beyond = |gap: DVec3| {
        DVec3::select(gap.cmplt(DVec3::splat(model.spacing)), DVec3::splat(overhang), DVec3::ZERO)
    };
    let (min, max) = (bounds.min - beyond(bounds.min - tank.min), bounds.max + beyond(tank.max - bounds.max));
    let points = ((max - min) / model.spacing).ceil().clamp(DVec3::ONE, DVec3::splat(MOST_POINTS)) + 1.0;
    let (pitch, columns, rows) = ((max - min) / (points - 1.0), points.x as u32, points.z as u32);

    let (count, heights) = (columns * rows, Buffer::<f32>::new(gpu, (columns * rows) as usize)?);
    let (first, step) =
        (((min - bounds.min) / terrain.wavelength).as_vec3(), (pitch / terrain.wavelength).as_vec3());
    let kernel = Kernel::new(&Program::build(gpu, Recipe::new(&["terrain.cl"]))?, "raise_hills", "terrain")?;
    let Terrain { seed, octaves, roughness, .. } = terrain;
    kernel.launch(
        count as usize,
        &[
            &first.x,
            &first.z,
            &step.x,
            &step.z,
            &columns,
            &count,
            &seed,
            &octaves,
            &(roughness as f32),
            &heights,
        ],
    )?;

    let top = (0..).zip(heights.read_all()?).map(|(index, height): (u32, f32)| {
        let point = min + pitch * DVec3::new((index % columns).into(), 0.0, (index / columns).into());
        point.with_y(bounds.min.y + f64::from(height) * bounds.size().y)
    });
    let mut vertices: Vec<_> = top.collect();
    let quad = |[a, b, c, d]: [u32; 4]| [[a, b, c], [a, c, d]];
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    let mut triangles: Vec<_> =
        cells.flat_map(|first| quad([first, first + 1, first + columns + 1, first + columns])).collect();

    // A skirt down from the rim, and a fan under it, close the hills.
    let rim: Vec<_> = (0..columns - 1).chain((0..rows - 1).map(|row| row * columns + columns - 1)).collect();
    let rim: Vec<_> = rim.iter().copied().chain(rim.iter().map(|index| count - 1 - index)).collect();
    let (feet, middle) = (count, count + rim.len() as u32);
    vertices.extend(rim.iter().map(|&index| vertices[index as usize].with_y(min.y)).collect::<Vec<_>>());
    vertices.push(min.midpoint(max).with_y(min.y));
    for (this, next) in (0..rim.len()).map(|this| (this, (this + 1) % rim.len())) {
        triangles.extend(quad([rim[this], rim[next], feet + next as u32, feet + this as u32]));
        triangles.push([feet + this as u32, feet + next as u32, middle]);
    }
    Ok(Mesh::new(vertices, triangles))
}
