//! The particles at one time, for drawing and for export.

use glam::{DQuat, DVec3, Vec4};

use crate::error::Result;
use crate::gpu::Buffer;
use crate::param;
use crate::sim::Simulation;
use crate::sim::state::Field;
use crate::sim::state::fields::Export;
use crate::sim::state::particles::{CHUNK, chunks};
use crate::sim::state::structs::{Moment, Pose, Sample};

#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// What the positions count from: [0, 0, 0], but for a scene that is too far from there for single precision.
    pub origin: DVec3,
    pub particles: Vec<Sample>,
    /// What the table of fields exports besides.
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: &'static str,
    pub values: Values,
}

/// One for each particle.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    Whole(Vec<u32>),
    Real(Vec<f32>),
}

impl Frame {
    /// `id` or `liquid`.
    pub fn wholes(&self, name: &str) -> &[u32] {
        if let Some(Values::Whole(values)) = self.values(name) { values } else { &[] }
    }

    /// `dye`, which is empty for plain liquid.
    pub fn reals(&self, name: &str) -> &[f32] {
        if let Some(Values::Real(values)) = self.values(name) { values } else { &[] }
    }

    pub fn values(&self, name: &str) -> Option<&Values> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.values)
    }
}

impl Simulation {
    /// Enqueues the kernel that writes each particle at `time` as x, y, z (from the model's origin)
    /// and its `field`.
    pub fn write_vertices(&self, time: f64, field: param::Field, vertices: &Buffer<Vec4>) -> Result<()> {
        let (moment, phase) = (self.clock.moment(time), &self.state.particles[Field::Phase]);
        self.observer
            .write_vertices
            .launch(self.count(), &[&self.at(&moment), &(field as u32), phase, vertices])
    }

    /// The same in the tank's frame, with the density that it would have as the first liquid.
    pub fn write_points(&self, time: f64, points: &Buffer<Vec4>) -> Result<()> {
        let moment = Moment { tank: Pose::at_rest(DVec3::ZERO, DQuat::IDENTITY), ..self.clock.moment(time) };
        let (field, no_phase) = (param::Field::Density as u32, None::<Buffer<u8>>);
        self.observer.write_vertices.launch(self.count(), &[&self.at(&moment), &field, &no_phase, points])
    }

    /// See `kernels/lib/phase.cl`. `None` for plain liquid.
    pub fn phases(&self) -> Option<Buffer<Vec4>> {
        self.state.particles.typed(Field::Phase)
    }

    /// Reads the particles at `time`, which lies within the last step.
    pub fn frame(&self, time: f64) -> Result<Frame> {
        let (moment, count, origin) = (self.clock.moment(time), self.count(), self.model.frame_origin());
        let mut frame = Frame { origin, particles: bytemuck::zeroed_vec(count), attributes: Vec::new() };
        let (samples, phase) =
            (Buffer::<Sample>::new(&self.gpu, count.min(CHUNK))?, &self.state.particles[Field::Phase]);
        for chunk in chunks(count) {
            let (first, len) = (chunk.start as u32, chunk.len() as u32);
            self.observer
                .write_samples
                .launch(chunk.len(), &[&self.at(&moment), &first, &len, phase, &samples])?;
            samples.read_into(0, &mut frame.particles[chunk])?;
        }
        for particle in &mut frame.particles {
            particle.position = (particle.position.as_dvec3() + (self.model.origin - origin)).as_vec3();
        }
        for &field in Field::ALL.iter().filter(|field| !field.row().exports.is_empty()) {
            frame.attributes.extend(self.attributes(field)?);
        }
        Ok(frame)
    }

    fn attributes(&self, field: Field) -> Result<Vec<Attribute>> {
        let (count, is_kept) = (self.count(), self.state.particles[field].is_some());
        let words = self.state.particles.read::<u32>(field, 0..count)?;
        let floats =
            |place| words.chunks(field.row().bytes / 4).map(move |words| f32::from_bits(words[place]));
        let attribute = |&Export { name, place, is_whole }| {
            let values = match place {
                _ if !is_kept => is_whole.then(|| Values::Whole(vec![0; count]))?,
                None => Values::Whole(words.clone()),
                Some(place) if is_whole => Values::Whole(floats(place).map(|value| value as u32).collect()),
                Some(place) => Values::Real(floats(place).collect()),
            };
            Some(Attribute { name, values })
        };
        Ok(field.row().exports.iter().filter_map(attribute).collect())
    }
}
