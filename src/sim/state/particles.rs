//! The buffers of the particles' fields.

use std::ops::{Index, Range};

use bytemuck::Pod;
use ocl::core::ArgVal;

use super::fields::Field;
use crate::error::Result;
use crate::gpu::{Argument, Buffer, Gpu};

/// Particles that the host moves at a time, so that its memory does not grow with the scene.
pub const CHUNK: usize = 1 << 18;

/// A field's bytes, if the run has that field.
pub type Values = Option<Buffer<u8>>;

pub struct Particles {
    gpu: Gpu,
    slots: usize,
    /// Of each field, and of its sorted copy.
    buffers: Vec<[Values; 2]>,
}

impl Index<Field> for Particles {
    type Output = Values;

    fn index(&self, field: Field) -> &Values {
        &self.buffers[field as usize][0]
    }
}

impl Particles {
    /// With no fields yet.
    pub fn new(gpu: &Gpu, slots: usize) -> Self {
        Self { gpu: gpu.clone(), slots, buffers: Field::ALL.iter().map(|_| [None, None]).collect() }
    }

    /// Frees all other fields. A new one starts with zeros.
    pub fn keep_only(&mut self, wanted: &[Field]) -> Result<()> {
        for (field, buffers) in Field::ALL.iter().zip(&mut self.buffers) {
            if !wanted.contains(field) {
                *buffers = [None, None];
            } else if buffers[0].is_none() {
                let new = || Buffer::new(&self.gpu, self.slots * field.row().bytes);
                *buffers = [Some(new()?), field.is_carried().then(new).transpose()?];
            }
        }
        Ok(())
    }

    pub fn sorted(&self, field: Field) -> &Values {
        &self.buffers[field as usize][1]
    }

    /// `CARRIED_ARGUMENTS`
    pub fn carried(&self) -> impl Argument {
        Carried(self)
    }

    /// `None` if the run does without the field.
    pub fn typed<T: Pod>(&self, field: Field) -> Option<Buffer<T>> {
        self[field].as_ref().map(Buffer::cast)
    }

    /// From slot `first` on, if the run has the field.
    pub fn write<T: Pod>(&self, field: Field, first: usize, values: impl Iterator<Item = T>) -> Result<()> {
        self.typed(field).map_or(Ok(()), |buffer| buffer.write(first, &Vec::from_iter(values)))
    }

    /// Empty if the run does without the field.
    pub fn read<T: Pod>(&self, field: Field, slots: Range<usize>) -> Result<Vec<T>> {
        let each = field.row().bytes / size_of::<T>();
        self.typed(field).map_or(Ok(Vec::new()), |buffer| buffer.read(slots.start * each..slots.end * each))
    }
}

struct Carried<'a>(&'a Particles);

impl Argument for Carried<'_> {
    fn pass(&self, to: &mut dyn FnMut(ArgVal) -> Result<()>) -> Result<()> {
        Field::carried()
            .flat_map(|field| &self.0.buffers[field as usize])
            .try_for_each(|values| values.pass(to))
    }
}

pub fn chunks(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(CHUNK).map(move |first| first..count.min(first + CHUNK))
}
