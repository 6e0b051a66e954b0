//! Particles as legacy VTK 4.2, the one form that ParaView, meshio and splashsurf all read.

use std::io::Write;

use vtkio::model::{
    Attribute, Attributes, ByteOrder, CellType, Cells, DataSet, FieldArray, IOBuffer, UnstructuredGridPiece,
    Version, VertexNumbers, Vtk,
};

use crate::sim::{Frame, Sample};

pub fn write(frame: Frame, time: f64, file: &mut impl Write) -> std::io::Result<()> {
    let count = frame.particles.len();
    let vectors = |get: fn(&Sample) -> glam::Vec3| {
        IOBuffer::F32(frame.particles.iter().flat_map(|particle| get(particle).to_array()).collect())
    };
    let scalars = |get: fn(&Sample) -> f32| IOBuffer::F32(frame.particles.iter().map(get).collect());
    let array = |name: &str, elem, data| FieldArray { name: name.to_owned(), elem, data };
    let arrays = vec![
        array("velocity", 3, vectors(|particle| particle.velocity)),
        array("density", 1, scalars(|particle| particle.density)),
        array("pressure", 1, scalars(|particle| particle.pressure)),
        array("id", 1, IOBuffer::U32(frame.ids)),
        array("liquid", 1, IOBuffer::U32(vec![0; count])),
    ];
    let piece = UnstructuredGridPiece {
        points: vectors(|particle| particle.position),
        cells: Cells {
            cell_verts: VertexNumbers::Legacy {
                num_cells: count as u32,
                vertices: (0..count as u32).flat_map(|point| [1, point]).collect(),
            },
            types: vec![CellType::Vertex; count],
        },
        data: Attributes {
            point: vec![Attribute::Field { name: "particles".into(), data_array: arrays }],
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
