//! A finely cut mesh for the speed cases, made on the spot.

use std::f32::consts::TAU;
use std::io::Write;

use glam::Vec3;
use tempfile::NamedTempFile;

use crate::error::{Doing, Result};

const ALONG: u32 = 2000;
const AROUND: u32 = 125;

/// A trefoil knot of 500,000 triangles, about 7 units wide, as a binary STL file.
pub fn write() -> Result<NamedTempFile> {
    let centre = |angle: f32| {
        Vec3::new(
            -(3.0 * angle).sin(),
            angle.cos() - 2.0 * (2.0 * angle).cos(),
            angle.sin() + 2.0 * (2.0 * angle).sin(),
        )
    };
    let vertex = |along: u32, around: u32| {
        let (angle, turn) =
            (TAU * (along % ALONG) as f32 / ALONG as f32, TAU * (around % AROUND) as f32 / AROUND as f32);
        let ahead = (centre(angle + 0.01) - centre(angle - 0.01)).normalize();
        let aside = ahead.cross(Vec3::X).normalize();
        centre(angle) + 0.5 * (turn.cos() * aside + turn.sin() * ahead.cross(aside))
    };
    let mut stl = [&[0; 80][..], &(2 * ALONG * AROUND).to_le_bytes()].concat();
    for (along, around) in (0..ALONG).flat_map(|along| (0..AROUND).map(move |around| (along, around))) {
        for third in [vertex(along + 1, around), vertex(along, around + 1)] {
            stl.extend(bytemuck::bytes_of(&[
                Vec3::ZERO,
                vertex(along, around),
                vertex(along + 1, around + 1),
                third,
            ]));
            stl.extend([0, 0]);
        }
    }
    let mut file = NamedTempFile::with_suffix(".stl").doing("make a temporary file")?;
    file.write_all(&stl).doing("write a temporary file")?;
    Ok(file)
}
