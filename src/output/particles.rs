//! A frame's particles, with the fields and in the format that the scene asks for.

use std::io::Write;

use super::ply::{self, Column};
use super::vtk;
use crate::param::{FIELDS, Output, ParticleFormat};
use crate::sim::Frame;

/// A name of [`FIELDS`], and a column for each of its components.
pub type Field = (&'static str, Vec<Column>);

pub fn write(frame: Frame, time: f64, output: &Output, file: &mut impl Write) -> std::io::Result<()> {
    let particles = frame.particles.iter();
    let columns = |name| match name {
        "velocity" => Column::vectors("v", particles.clone().map(|particle| particle.velocity)).into(),
        "density" => vec![Column::floats(name, particles.clone().map(|particle| particle.density))],
        "pressure" => vec![Column::floats(name, particles.clone().map(|particle| particle.pressure))],
        "id" => vec![Column { name: name.into(), is_whole: true, bits: frame.ids.clone() }],
        "dye" => vec![Column::floats(name, frame.tints.iter().map(|(_, dye)| *dye))],
        _ => vec![Column {
            name: name.into(),
            is_whole: true,
            bits: (0..frame.ids.len()).map(|index| frame.liquid_of(index)).collect(),
        }],
    };
    let fields = FIELDS
        .into_iter()
        .zip(output.fields)
        .filter(|&(name, is_wanted)| is_wanted && (name != "dye" || !frame.tints.is_empty()))
        .map(|(name, _)| (name, columns(name)));
    let positions = particles.clone().map(|particle| particle.position);
    if output.particle_format == ParticleFormat::Vtk {
        return vtk::write(positions.flat_map(|position| position.to_array()).collect(), fields, time, file);
    }
    let columns: Vec<_> =
        Column::vectors("", positions).into_iter().chain(fields.flat_map(|(_, columns)| columns)).collect();
    if output.particle_format == ParticleFormat::Ply {
        ply::write(&columns, None, file)
    } else {
        write_csv(&columns, file)
    }
}

fn write_csv(columns: &[Column], file: &mut impl Write) -> std::io::Result<()> {
    #[derive(serde::Serialize)]
    #[serde(untagged)]
    enum Cell {
        Whole(u32),
        Float(f32),
    }
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(columns.iter().map(|column| &column.name))?;
    for row in 0..columns[0].bits.len() {
        let cell = |column: &Column| {
            if column.is_whole {
                Cell::Whole(column.bits[row])
            } else {
                Cell::Float(f32::from_bits(column.bits[row]))
            }
        };
        writer.serialize(Vec::from_iter(columns.iter().map(cell)))?;
    }
    writer.flush()
}
