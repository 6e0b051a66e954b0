//! Typed device memory.

use std::marker::PhantomData;

use bytemuck::Pod;
use ocl::core::{self, Event, Mem, MemFlags};

use super::Gpu;
use crate::error::Result;

const NO_WAIT: Option<Event> = None;

pub struct Buffer<T> {
    gpu: Gpu,
    memory: Mem,
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Filled with zeros.
    pub fn new(gpu: &Gpu, len: usize) -> Result<Self> {
        let words = (len * size_of::<T>()).div_ceil(4).max(1);
        // SAFETY: no host memory is handed to the driver.
        let memory =
            unsafe { core::create_buffer::<_, u32>(&gpu.context, MemFlags::READ_WRITE, words, None)? };
        let buffer = Self::adopt(gpu, memory, len);
        buffer.fill(words, 0).map(|()| buffer)
    }

    /// Sets its first `words` of 32 bits.
    pub fn fill(&self, words: usize, bits: u32) -> Result<()> {
        if words == 0 {
            return Ok(());
        }
        Ok(core::enqueue_fill_buffer(
            &self.gpu.queue,
            &self.memory,
            bits,
            0,
            words,
            NO_WAIT,
            None::<&mut Event>,
            None,
        )?)
    }

    pub fn from_slice(gpu: &Gpu, values: &[T]) -> Result<Self> {
        let buffer = Self::new(gpu, values.len())?;
        buffer.write(0, values)?;
        Ok(buffer)
    }

    /// Wraps memory of `len` elements that was made elsewhere, as a shared buffer is.
    pub fn adopt(gpu: &Gpu, memory: Mem, len: usize) -> Self {
        Self { gpu: gpu.clone(), memory, len, element: PhantomData }
    }

    pub fn memory(&self) -> &Mem {
        &self.memory
    }

    /// The same memory, as elements of another type.
    pub fn cast<U: Pod>(&self) -> Buffer<U> {
        Buffer::adopt(&self.gpu, self.memory.clone(), self.len * size_of::<T>() / size_of::<U>())
    }

    /// The bytes of at most its first `len` elements.
    pub fn head(&self, len: usize) -> Buffer<u8> {
        Buffer::adopt(&self.gpu, self.memory.clone(), len.min(self.len) * size_of::<T>())
    }

    pub fn read_all(&self) -> Result<Vec<T>> {
        self.read(0..self.len)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn bytes(&self) -> u64 {
        (self.len * size_of::<T>()) as u64
    }

    /// Waits for the device.
    pub fn write(&self, first: usize, values: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        if !bytes.is_empty() {
            // SAFETY: the call blocks, so `bytes` outlives the transfer.
            unsafe {
                core::enqueue_write_buffer(
                    &self.gpu.queue,
                    &self.memory,
                    true,
                    first * size_of::<T>(),
                    bytes,
                    NO_WAIT,
                    None::<&mut Event>,
                )?;
            }
        }
        Ok(())
    }

    /// Waits for the device.
    pub fn read_into(&self, first: usize, values: &mut [T]) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
        if !bytes.is_empty() {
            // SAFETY: the call blocks, so `bytes` outlives the transfer.
            unsafe {
                core::enqueue_read_buffer(
                    &self.gpu.queue,
                    &self.memory,
                    true,
                    first * size_of::<T>(),
                    bytes,
                    NO_WAIT,
                    None::<&mut Event>,
                )?;
            }
        }
        Ok(())
    }

    /// Waits for the device.
    pub fn read(&self, range: std::ops::Range<usize>) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); range.len()];
        self.read_into(range.start, &mut values)?;
        Ok(values)
    }
}
