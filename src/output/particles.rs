//! A frame's particles, with the fields and in the format that the scene asks for.

use std::io::Write;

use super::column::Column;
use super::{ply, vtk};
use crate::param::{FIELDS, Output, ParticleFormat};
use crate::sim::{Frame, Values};

/// A name of [`FIELDS`], and a column for each of its components.
pub type Field = (&'static str, Vec<Column>);

pub fn write(frame: Frame, time: f64, output: &Output, file: &mut impl Write) -> std::io::Result<()> {
    let particles = frame.particles.iter();
    let columns = |name| {
        Some(match (name, frame.values(name)) {
            ("velocity", _) => {
                Column::vectors("v", particles.clone().map(|particle| particle.velocity)).into()
            }
            ("density", _) => vec![Column::floats(name, particles.clone().map(|particle| particle.density))],
            ("pressure", _) => {
                vec![Column::floats(name, particles.clone().map(|particle| particle.pressure))]
            }
            (_, Some(Values::Whole(values))) => vec![Column::wholes(name, values.iter().copied())],
            (_, Some(Values::Real(values))) => vec![Column::floats(name, values.iter().copied())],
            (_, None) => return None,
        })
    };
    let wanted = FIELDS.into_iter().zip(output.fields).filter(|(_, is_wanted)| *is_wanted);
    let fields = wanted.filter_map(|(name, _)| Some((name, columns(name)?)));
    let positions = Column::positions(frame.origin, particles.clone().map(|particle| particle.position));
    if output.particle_format == ParticleFormat::Vtk {
        return vtk::write(&positions, fields, time, file);
    }
    let columns: Vec<_> = positions.into_iter().chain(fields.flat_map(|(_, columns)| columns)).collect();
    if output.particle_format == ParticleFormat::Ply {
        ply::write(&columns, None, file)
    } else {
        write_csv(&columns, file)
    }
}

fn write_csv(columns: &[Column], file: &mut impl Write) -> std::io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    for row in 0..columns[0].len() {
        writer.serialize(Vec::from_iter(columns.iter().map(|column| column.cell(row))))?;
    }
    writer.flush()
}
