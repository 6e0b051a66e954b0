//! `GL_EXT_memory_object_fd`

use std::os::fd::IntoRawFd;

use glium::backend::Facade;
use glium::{CapabilitiesSource, GlObject};

use super::Uuid;
use super::vulkan::Memory;
use crate::error::{Error, Result};
use crate::render::Gl;
use crate::render::sharing::vertices::{VertexTexture, new_texture};

const DRIVER_UUID_EXT: u32 = 0x9598;
const DEVICE_UUID_EXT: u32 = 0x9597;
const HANDLE_TYPE_OPAQUE_FD_EXT: u32 = 0x9586;
const TEXTURE_BUFFER_DATA_STORE_BINDING: u32 = 0x8C2D;
const RGBA32F: u32 = 0x8814;

/// Drivers hand texture names out from 1 up.
const MAX_TEXTURE_NAME: u32 = 1 << 20;

macro_rules! functions {
    ($($field:ident = $name:literal: fn($($argument:ty),*) $(-> $result:ty)?;)+) => {
        #[derive(Clone, Copy)]
        pub struct Importer {$($field: unsafe extern "system" fn($($argument),*) $(-> $result)?,)+}

        impl Importer {
            fn load(gl: &Gl) -> Result<Self> {
                // SAFETY: the types are those of glext.h.
                unsafe { Ok(Self {$($field: std::mem::transmute_copy(&gl.address_of($name)?),)+}) }
            }
        }
    };
}

functions! {
    get_bytes = c"glGetUnsignedBytei_vEXT": fn(u32, u32, *mut u8);
    get_plain_bytes = c"glGetUnsignedBytevEXT": fn(u32, *mut u8);
    create_memory = c"glCreateMemoryObjectsEXT": fn(i32, *mut u32);
    delete_memory = c"glDeleteMemoryObjectsEXT": fn(i32, *const u32);
    import_memory = c"glImportMemoryFdEXT": fn(u32, u64, u32, i32);
    create_buffers = c"glCreateBuffers": fn(i32, *mut u32);
    delete_buffers = c"glDeleteBuffers": fn(i32, *const u32);
    buffer_storage = c"glNamedBufferStorageMemEXT": fn(u32, isize, u32, u64);
    is_texture = c"glIsTexture": fn(u32) -> u8;
    get_texture_parameter = c"glGetTextureLevelParameteriv": fn(u32, i32, u32, *mut i32);
    texture_buffer = c"glTextureBuffer": fn(u32, u32, u32);
    get_error = c"glGetError": fn() -> u32;
}

/// GL's objects over the imported memory.
pub struct Imported {
    functions: Importer,
    memory: u32,
    buffer: u32,
    /// Keeps the context alive for `Drop`.
    _context: std::rc::Rc<glium::backend::Context>,
}

impl Importer {
    pub fn new(gl: &Gl) -> Result<Self> {
        if !(gl.get_extensions().gl_ext_memory_object_fd && gl.get_extensions().gl_arb_direct_state_access) {
            return Err(Error::failure("it needs GL_EXT_memory_object_fd and GL_ARB_direct_state_access"));
        }
        Self::load(gl)
    }

    pub fn uuid(&self) -> Uuid {
        let mut uuid = Uuid::default();
        // SAFETY: the answer is GL_UUID_SIZE_EXT, 16, bytes long.
        unsafe { (self.get_bytes)(DEVICE_UUID_EXT, 0, uuid.as_mut_ptr()) };
        uuid
    }

    pub fn driver_uuid(&self) -> Uuid {
        let mut uuid = Uuid::default();
        // SAFETY: as for the device's.
        unsafe { (self.get_plain_bytes)(DRIVER_UUID_EXT, uuid.as_mut_ptr()) };
        uuid
    }

    /// Makes one of glium's buffer textures, and points it at the imported memory instead of its own.
    pub fn import(&self, gl: &Gl, memory: &Memory, capacity: usize) -> Result<(VertexTexture, Imported)> {
        let texture = new_texture(gl, 1)?;
        let name =
            self.name_of(&texture).ok_or_else(|| Error::failure("GL does not list the vertex texture"))?;
        let mut imported =
            Imported { functions: *self, memory: 0, buffer: 0, _context: gl.get_context().clone() };
        let descriptor = memory.export()?;
        // SAFETY: the context is current, and none of these calls binds anything, so glium's record of
        // GL's state stays true. The import takes the descriptor over.
        let error = unsafe {
            (self.get_error)();
            (self.create_memory)(1, &mut imported.memory);
            (self.import_memory)(
                imported.memory,
                memory.bytes,
                HANDLE_TYPE_OPAQUE_FD_EXT,
                descriptor.into_raw_fd(),
            );
            (self.create_buffers)(1, &mut imported.buffer);
            (self.buffer_storage)(
                imported.buffer,
                (capacity * size_of::<[f32; 4]>()) as isize,
                imported.memory,
                0,
            );
            (self.texture_buffer)(name, RGBA32F, imported.buffer);
            (self.get_error)()
        };
        if error != 0 {
            return Err(Error::failure(format!("GL cannot import the shared memory (error {error:#x})")));
        }
        Ok((texture, imported))
    }

    /// glium tells the name of the texture's buffer, but not that of the texture.
    fn name_of(&self, texture: &VertexTexture) -> Option<u32> {
        (1..MAX_TEXTURE_NAME).find(|&name| {
            let mut buffer = 0;
            // SAFETY: both calls only ask, and the answer is one integer.
            unsafe {
                if (self.is_texture)(name) != 0 {
                    (self.get_texture_parameter)(name, 0, TEXTURE_BUFFER_DATA_STORE_BINDING, &mut buffer);
                }
            }
            buffer as u32 == texture.get_id()
        })
    }
}

impl Drop for Imported {
    fn drop(&mut self) {
        // SAFETY: the context is alive, and these names are this object's alone.
        unsafe {
            (self.functions.delete_buffers)(1, &self.buffer);
            (self.functions.delete_memory)(1, &self.memory);
        }
    }
}
