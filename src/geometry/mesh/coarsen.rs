//! Takes out detail that is finer than a cell, by merging vertices (Rossignac & Borrel 1993). Faces
//! keep their corners, so this opens no hole.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::repair::in_order;
use super::{Face, Mesh};

/// A cell with no more vertices than this keeps them: the two sides of a thin wall, say.
const UNCROWDED: u32 = 2;

impl Mesh {
    /// The mesh after `placement`, with at most a few triangles in each `cell`.
    pub fn coarsened(&self, placement: DAffine3, cell: f64) -> Self {
        let placed: Vec<_> = self.vertices.iter().map(|&vertex| placement.transform_point3(vertex)).collect();
        let cell_of = |vertex: DVec3| (vertex / cell).floor().as_i64vec3();
        let mut crowds = FxHashMap::<_, (u32, DVec3, Option<u32>)>::default();
        for &vertex in &placed {
            let (count, sum, _) = crowds.entry(cell_of(vertex)).or_default();
            (*count, *sum) = (*count + 1, *sum + vertex);
        }
        let mut vertices = Vec::new();
        let mut add = |vertex| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        };
        let mut renumber = |&vertex: &DVec3| match crowds.get_mut(&cell_of(vertex)) {
            Some((count, sum, merged)) if *count > UNCROWDED => {
                *merged.get_or_insert_with(|| add(*sum / f64::from(*count)))
            }
            _ => add(vertex),
        };
        let numbers: Vec<_> = placed.iter().map(&mut renumber).collect();

        let merge = |faces: &[Face]| {
            let mut merged: Vec<_> = faces
                .iter()
                .filter_map(|face| {
                    Some((in_order(face.corners.map(|corner| numbers[corner as usize]))?, face.shell))
                })
                .collect();
            merged.sort_unstable();
            // A wall that has collapsed into a sheet keeps two layers, so crossings still pair up.
            let kept = merged.chunk_by(|a, b| a == b).flat_map(|same| &same[..2 - same.len() % 2]);
            kept.map(|&(corners, shell)| Face { corners, shell }).collect()
        };
        let (surface, lids) = self.faces.split_at(self.surface_faces);
        Self::assemble(vertices, merge(surface), merge(lids), self.shells.clone())
    }
}
