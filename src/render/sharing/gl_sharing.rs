//! `cl_khr_gl_sharing`: the OpenCL context is made with GL's handles, and wraps GL's own buffer.

use glam::Vec4;
use glium::GlObject;
use glutin::context::RawContext;
use glutin::display::{AsRawDisplay, RawDisplay};
use ocl::core::{self, ContextProperties, Event, MemFlags};

use super::vertices::{Handover, new_texture};
use super::{Allocator, SharedVertices};
use crate::error::Result;
use crate::gpu::{Buffer, Device, Gpu};
use crate::render::Gl;

pub(super) const EXTENSION: &str =
    if cfg!(target_os = "macos") { "cl_APPLE_gl_sharing" } else { "cl_khr_gl_sharing" };

struct GlSharing;

pub(super) fn open(gl: &Gl, device: &Device) -> Result<(Gpu, Box<dyn Allocator>)> {
    Ok((Gpu::open_with(device, properties(gl.display.raw_display(), gl.raw_context)?)?, Box::new(GlSharing)))
}

/// The context properties that the extension lists for each window system.
fn properties(display: RawDisplay, context: RawContext) -> Result<ContextProperties> {
    let properties = ContextProperties::new();
    match (display, context) {
        #[cfg(not(target_os = "macos"))]
        (RawDisplay::Egl(display), RawContext::Egl(context)) => {
            Ok(properties.gl_context(context.cast_mut()).egl_display(display.cast_mut()))
        }
        #[cfg(all(unix, not(target_os = "macos")))]
        (RawDisplay::Glx(display), RawContext::Glx(context)) => {
            Ok(properties.gl_context(context.cast_mut()).glx_display(display.cast_mut()))
        }
        #[cfg(windows)]
        (RawDisplay::Wgl, RawContext::Wgl(context)) => {
            #[link(name = "opengl32")]
            unsafe extern "system" {
                safe fn wglGetCurrentDC() -> *mut std::ffi::c_void;
            }
            Ok(properties.gl_context(context.cast_mut()).wgl_hdc(wglGetCurrentDC()))
        }
        #[cfg(target_os = "macos")]
        (RawDisplay::Cgl, RawContext::Cgl(_)) => {
            // glutin's handle is an NSOpenGLContext; CGL's own is the current one.
            #[link(name = "OpenGL", kind = "framework")]
            unsafe extern "C" {
                safe fn CGLGetCurrentContext() -> *mut std::ffi::c_void;
                fn CGLGetShareGroup(context: *mut std::ffi::c_void) -> *mut std::ffi::c_void;
            }
            // SAFETY: glium keeps the context current on this thread.
            Ok(properties.cgl_sharegroup(unsafe { CGLGetShareGroup(CGLGetCurrentContext()) }))
        }
        #[cfg(not(target_os = "macos"))]
        _ => Err(crate::error::Error::failure("GL's context and display belong to different window systems")),
    }
}

impl Allocator for GlSharing {
    fn allocate(&self, gl: &Gl, gpu: &Gpu, capacity: usize) -> Result<SharedVertices> {
        let texture = new_texture(gl, capacity)?;
        gl.finish();
        // SAFETY: the buffer has storage, and `SharedVertices` drops OpenCL's handle before it.
        let memory =
            unsafe { core::create_from_gl_buffer(&gpu.context, texture.get_id(), MemFlags::WRITE_ONLY)? };
        Ok(SharedVertices::new(gpu, Buffer::adopt(gpu, memory, capacity), Self, texture, ()))
    }
}

impl Handover for GlSharing {
    fn acquire(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>) -> Result<()> {
        Ok(core::enqueue_acquire_gl_objects(
            &gpu.queue,
            std::slice::from_ref(buffer.memory()),
            None::<Event>,
            None::<&mut Event>,
        )?)
    }

    fn release(&mut self, gpu: &Gpu, buffer: &Buffer<Vec4>, _: usize) -> Result<()> {
        Ok(core::enqueue_release_gl_objects(
            &gpu.queue,
            std::slice::from_ref(buffer.memory()),
            None::<Event>,
            None::<&mut Event>,
        )?)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::ptr::without_provenance as handle;

    use super::*;

    // From cl_gl.h.
    const CL_GL_CONTEXT_KHR: isize = 0x2008;
    const CL_EGL_DISPLAY_KHR: isize = 0x2009;
    const CL_GLX_DISPLAY_KHR: isize = 0x200A;

    fn pairs(display: RawDisplay, context: RawContext) -> Vec<[isize; 2]> {
        let mut pairs = properties(display, context).unwrap().to_raw().as_chunks().0.to_vec();
        pairs.sort();
        pairs
    }

    #[test]
    fn each_window_system_gets_the_properties_of_the_specification() {
        assert_eq!(
            pairs(RawDisplay::Egl(handle(7)), RawContext::Egl(handle(9))),
            [[CL_GL_CONTEXT_KHR, 9], [CL_EGL_DISPLAY_KHR, 7]]
        );
        assert_eq!(
            pairs(RawDisplay::Glx(handle(7)), RawContext::Glx(handle(9))),
            [[CL_GL_CONTEXT_KHR, 9], [CL_GLX_DISPLAY_KHR, 7]]
        );
        assert!(properties(RawDisplay::Glx(handle(7)), RawContext::Egl(handle(9))).is_err());
    }
}
