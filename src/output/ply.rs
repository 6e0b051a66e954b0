//! Binary PLY. It is written here because the PLY crates take a map of names for each vertex.

use std::io::Write;

use super::column::{Cell, Column, Values};

pub fn write(
    columns: &[Column],
    triangles: Option<&[[u32; 3]]>,
    file: &mut impl Write,
) -> std::io::Result<()> {
    let count = columns[0].len();
    writeln!(
        file,
        "ply\nformat binary_little_endian 1.0\ncomment Undine: metres, y is up\nelement vertex {count}"
    )?;
    for column in columns {
        let kind = match column.values {
            Values::Whole(_) => "uint",
            Values::Single(_) => "float",
            Values::Double(_) => "double",
        };
        writeln!(file, "property {kind} {}", column.name)?;
    }
    if let Some(triangles) = triangles {
        writeln!(file, "element face {}\nproperty list uchar int vertex_indices", triangles.len())?;
    }
    writeln!(file, "end_header")?;
    for vertex in 0..count {
        columns.iter().try_for_each(|column| match column.cell(vertex) {
            Cell::Whole(value) => file.write_all(&value.to_le_bytes()),
            Cell::Single(value) => file.write_all(&value.to_le_bytes()),
            Cell::Double(value) => file.write_all(&value.to_le_bytes()),
        })?;
    }
    triangles.unwrap_or_default().iter().try_for_each(|triangle| {
        file.write_all(&[3])?;
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())
    })
}
