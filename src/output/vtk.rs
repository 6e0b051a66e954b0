//! Particles as legacy VTK 4.2, the one form that ParaView, meshio and splashsurf all read.

use std::io::Write;

use vtkio::model::{
    Attribute, Attributes, ByteOrder, CellType, Cells, DataSet, FieldArray, IOBuffer, UnstructuredGridPiece,
    Version, VertexNumbers, Vtk,
};

use super::column::{Column, Values};
use super::particles::Field;

pub fn write(
    points: &[Column; 3],
    fields: impl Iterator<Item = Field>,
    time: f64,
    file: &mut impl Write,
) -> std::io::Result<()> {
    let count = points[0].len();
    let array = |(name, columns): Field| FieldArray {
        name: name.to_owned(),
        elem: columns.len() as u32,
        data: interleaved(&columns),
    };
    let arrays: Vec<_> = fields.map(array).collect();
    let piece = UnstructuredGridPiece {
        points: interleaved(points),
        cells: Cells {
            cell_verts: VertexNumbers::Legacy {
                num_cells: count as u32,
                vertices: (0..count as u32).flat_map(|point| [1, point]).collect(),
            },
            types: vec![CellType::Vertex; count],
        },
        data: Attributes {
            point: Vec::from_iter(
                (!arrays.is_empty())
                    .then(|| Attribute::Field { name: "particles".into(), data_array: arrays }),
            ),
            cell: Vec::new(),
        },
    };
    let vtk = Vtk {
        version: Version::new((4, 2)),
        title: format!("Undine particles at t = {time} s"),
        byte_order: ByteOrder::BigEndian,
        data: DataSet::inline(piece),
        file_path: None,
    };
    vtk.write_legacy(file).map_err(std::io::Error::other)
}

/// The columns, which are all of one type, row by row.
fn interleaved(columns: &[Column]) -> IOBuffer {
    fn rows<T: Copy>(columns: &[&[T]]) -> Vec<T> {
        (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| column[row])).collect()
    }
    let (mut wholes, mut singles, mut doubles) = (Vec::new(), Vec::new(), Vec::new());
    for column in columns {
        match &column.values {
            Values::Whole(values) => wholes.push(&values[..]),
            Values::Single(values) => singles.push(&values[..]),
            Values::Double(values) => doubles.push(&values[..]),
        }
    }
    match columns[0].values {
        Values::Whole(_) => IOBuffer::U32(rows(&wholes)),
        Values::Single(_) => IOBuffer::F32(rows(&singles)),
        Values::Double(_) => IOBuffer::F64(rows(&doubles)),
    }
}
