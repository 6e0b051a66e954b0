//! Triangle meshes as PLY or OBJ.

use std::io::Write;

use glam::{DVec3, Vec3};

use super::column::Column;
use super::ply;
use crate::param::MeshFormat;

#[derive(Default)]
pub struct MeshFile {
    /// What the vertices count from.
    pub origin: DVec3,
    pub vertices: Vec<Vec3>,
    /// The normal and the velocity of each vertex, which only the liquid has.
    pub moving: Option<[Vec<Vec3>; 2]>,
    pub triangles: Vec<[u32; 3]>,
}

impl MeshFile {
    pub fn write(&self, format: MeshFormat, file: &mut impl Write) -> std::io::Result<()> {
        let mut columns = Vec::from(Column::positions(self.origin, self.vertices.iter().copied()));
        for (prefix, list) in ["n", "v"].into_iter().zip(self.moving.iter().flatten()) {
            columns.extend(Column::vectors(prefix, list.iter().copied()));
        }
        if format == MeshFormat::Ply {
            return ply::write(&columns, Some(&self.triangles), file);
        }
        // OBJ has no other place for a vector than the texture coordinates.
        writeln!(file, "# Undine: metres, y is up; vt is the velocity")?;
        for (keyword, axes) in ["v", "vn", "vt"].into_iter().zip(columns.chunks(3)) {
            for row in 0..self.vertices.len() {
                let [x, y, z] = [0, 1, 2].map(|axis| axes[axis].cell(row));
                writeln!(file, "{keyword} {x} {y} {z}")?;
            }
        }
        self.triangles.iter().map(|triangle| triangle.map(|corner| corner + 1)).try_for_each(|[a, b, c]| {
            match self.moving {
                Some(_) => writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}"),
                None => writeln!(file, "f {a} {b} {c}"),
            }
        })
    }
}
