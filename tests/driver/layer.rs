//! An OpenCL layer (`cl_layer.h`) that makes PoCL behave as other drivers do. The loader takes it from
//! `OPENCL_LAYERS`, and `UNDINE_TEST_DRIVER` names the behaviour:
//!
//! - `shares`, `shares-wrongly`, `shares-slowly`, `crashes-in-sharing` and `hangs-in-sharing` offer
//!   `cl_khr_gl_sharing`, over llvmpipe's buffers.
//! - `clover`, `fails-to-build`, `crashes-in-building` and `computes-wrongly` make PoCL's `basic` device a
//!   GPU with that fault.
//! - `apple` counts profiling time in ticks of 125/3 ns.
//!
//! Each context that shares and each build on the faulty GPU adds a line to `UNDINE_TEST_LOG`.

#![cfg(target_os = "linux")]
#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn)]

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::ptr::{null, null_mut};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::Duration;

use ocl::core::ffi::*;

/// Places in `cl_icd_dispatch`.
const GET_PLATFORM_INFO: usize = 1;
const GET_DEVICE_INFO: usize = 3;
const CREATE_CONTEXT: usize = 4;
const CREATE_BUFFER: usize = 14;
const BUILD_PROGRAM: usize = 30;
const GET_EVENT_PROFILING_INFO: usize = 45;
const ENQUEUE_READ_BUFFER: usize = 48;
const ENQUEUE_KERNEL: usize = 59;
const CREATE_FROM_GL_BUFFER: usize = 66;
const ENQUEUE_ACQUIRE: usize = 72;
const ENQUEUE_RELEASE: usize = 73;

type Handle = *mut c_void;

static BEHAVIOUR: LazyLock<String> =
    LazyLock::new(|| std::env::var("UNDINE_TEST_DRIVER").unwrap_or_default());
static NEXT: OnceLock<Vec<usize>> = OnceLock::new();
static STATE: Mutex<State> =
    Mutex::new(State { sharing_contexts: Vec::new(), buffers: Vec::new(), is_faulty: false });

struct State {
    sharing_contexts: Vec<usize>,
    buffers: Vec<SharedBuffer>,
    /// Whether the last context was the faulty GPU's.
    is_faulty: bool,
}

struct SharedBuffer {
    memory: usize,
    gl_storage: usize,
    bytes: usize,
    is_acquired: bool,
}

/// Calls the driver behind the layer.
macro_rules! next {
    ($place:expr, $result:ty; $($argument:expr => $type:ty),+) => {
        std::mem::transmute::<usize, unsafe extern "C" fn($($type),+) -> $result>(NEXT.get().unwrap()[$place])($($argument),+)
    };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetLayerInfo(_: u32, room: usize, value: Handle, size: *mut usize) -> i32 {
    const CL_LAYER_API_VERSION_100: u32 = 100;
    answer(&CL_LAYER_API_VERSION_100.to_ne_bytes(), room, value, size)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clInitLayer(
    count: u32,
    next: *const usize,
    own_count: *mut u32,
    own: *mut *const usize,
) -> i32 {
    let table = NEXT.get_or_init(|| std::slice::from_raw_parts(next, count as usize).to_vec()).clone().leak();
    for (place, function) in [
        (GET_PLATFORM_INFO, get_platform_info as *const ()),
        (GET_DEVICE_INFO, get_device_info as _),
        (CREATE_CONTEXT, create_context as _),
        (BUILD_PROGRAM, build_program as _),
        (GET_EVENT_PROFILING_INFO, get_event_profiling_info as _),
        (ENQUEUE_KERNEL, enqueue_kernel as _),
        (CREATE_FROM_GL_BUFFER, create_from_gl_buffer as _),
        (ENQUEUE_ACQUIRE, enqueue_acquire as _),
        (ENQUEUE_RELEASE, enqueue_release as _),
    ] {
        table[place] = function as usize;
    }
    (*own_count, *own) = (count, table.as_ptr());
    CL_SUCCESS
}

unsafe fn answer(bytes: &[u8], room: usize, value: Handle, size: *mut usize) -> i32 {
    size.as_mut().into_iter().for_each(|size| *size = bytes.len());
    if !value.is_null() {
        if room < bytes.len() {
            return CL_INVALID_VALUE;
        }
        value.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
    }
    CL_SUCCESS
}

fn log(line: &str) {
    let file =
        std::fs::File::options().append(true).create(true).open(std::env::var("UNDINE_TEST_LOG").unwrap());
    writeln!(file.unwrap(), "{line}").unwrap();
}

unsafe fn crash() {
    std::ptr::dangling_mut::<u8>().write_volatile(0);
}

unsafe fn true_text(device: Handle, info: u32) -> String {
    let mut text = [0u8; 8192];
    next!(GET_DEVICE_INFO, i32; device => Handle, info => u32, text.len() => usize, text.as_mut_ptr() => *mut u8, null_mut() => Handle);
    CStr::from_bytes_until_nul(&text).unwrap().to_string_lossy().into_owned()
}

unsafe fn is_faulty(device: Handle) -> bool {
    // PoCL 4 renamed it.
    ["basic", "cpu-minimal"].iter().any(|name| true_text(device, CL_DEVICE_NAME).starts_with(name))
}

unsafe extern "C" fn get_platform_info(
    platform: Handle,
    info: u32,
    room: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    if *BEHAVIOUR == "apple" && info == CL_PLATFORM_NAME {
        return answer(b"Apple\0", room, value, size);
    }
    next!(GET_PLATFORM_INFO, i32; platform => Handle, info => u32, room => usize, value => Handle, size => *mut usize)
}

unsafe extern "C" fn get_device_info(
    device: Handle,
    info: u32,
    room: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    let bytes = match info {
        CL_DEVICE_EXTENSIONS if BEHAVIOUR.contains("shar") => {
            format!("{} cl_khr_gl_sharing\0", true_text(device, info)).into_bytes()
        }
        CL_DEVICE_NAME if is_faulty(device) => b"Faulty GPU\0".into(),
        CL_DEVICE_TYPE if is_faulty(device) => CL_DEVICE_TYPE_GPU.to_ne_bytes().into(),
        CL_DEVICE_OPENCL_C_VERSION if is_faulty(device) && *BEHAVIOUR == "clover" => {
            b"OpenCL C 1.1 \0".into()
        }
        _ => {
            return next!(GET_DEVICE_INFO, i32; device => Handle, info => u32, room => usize, value => Handle, size => *mut usize);
        }
    };
    answer(&bytes, room, value, size)
}

/// Through glvnd, whose addresses serve GLX's contexts and EGL's alike.
unsafe fn gl<Function: Copy>(name: &CStr) -> Function {
    static GL: LazyLock<libloading::Library> =
        LazyLock::new(|| unsafe { libloading::Library::new("libGL.so.1").unwrap() });
    let find = GL.get::<unsafe extern "C" fn(*const c_char) -> Handle>(b"glXGetProcAddress").unwrap();
    std::mem::transmute_copy(&find(name.as_ptr()))
}

/// Whether the properties name the current GL context and its display, as the extension demands.
unsafe fn names_the_current_context(properties: &[[isize; 2]]) -> bool {
    let (display, library, prefix) = match properties.iter().any(|[key, _]| *key == CL_EGL_DISPLAY_KHR) {
        true => (CL_EGL_DISPLAY_KHR, "libEGL.so.1", "egl"),
        false => (CL_GLX_DISPLAY_KHR, "libGL.so.1", "glX"),
    };
    let library = libloading::Library::new(library).unwrap();
    [(CL_GL_CONTEXT_KHR, "Context"), (display, "Display")].into_iter().all(|(key, thing)| {
        let current =
            library.get::<unsafe extern "C" fn() -> isize>(format!("{prefix}GetCurrent{thing}").as_bytes());
        properties.contains(&[key, current.unwrap()()])
    })
}

unsafe extern "C" fn create_context(
    properties: *const [isize; 2],
    count: u32,
    devices: *const Handle,
    notify: Handle,
    data: Handle,
    status: *mut i32,
) -> Handle {
    let pairs = (0..).map(|place| properties.add(place)).take_while(|pair| *pair.cast::<isize>() != 0);
    let (mut plain, for_gl): (Vec<_>, Vec<_>) =
        pairs.map(|pair| *pair).partition(|[key, _]| *key == CL_CONTEXT_PLATFORM as isize);
    if !for_gl.is_empty() {
        log("sharing");
        match BEHAVIOUR.as_str() {
            "crashes-in-sharing" => crash(),
            "hangs-in-sharing" => std::thread::sleep(Duration::from_secs(1000)),
            _ => assert!(names_the_current_context(&for_gl)),
        }
    }
    plain.push([0, 0]);
    let context = next!(CREATE_CONTEXT, Handle; plain.as_ptr() => *const [isize; 2], count => u32, devices => *const Handle, notify => Handle, data => Handle, status => *mut i32);
    let mut state = STATE.lock().unwrap();
    state.is_faulty = is_faulty(*devices);
    state.sharing_contexts.extend((!for_gl.is_empty()).then_some(context as usize));
    context
}

unsafe extern "C" fn build_program(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: Handle,
    notify: Handle,
    data: Handle,
) -> i32 {
    if is_faulty(*devices) {
        log("building");
        match BEHAVIOUR.as_str() {
            "crashes-in-building" => crash(),
            "computes-wrongly" => {}
            _ => return CL_BUILD_PROGRAM_FAILURE,
        }
    }
    next!(BUILD_PROGRAM, i32; program => Handle, count => u32, devices => *const Handle, options => Handle, notify => Handle, data => Handle)
}

/// The faulty GPU runs only the first work-group of each launch.
unsafe extern "C" fn enqueue_kernel(
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: Handle,
    items: Handle,
    group: Handle,
    waits: u32,
    list: Handle,
    event: Handle,
) -> i32 {
    let items = if STATE.lock().unwrap().is_faulty { group } else { items };
    next!(ENQUEUE_KERNEL, i32; queue => Handle, kernel => Handle, dimensions => u32, offset => Handle, items => Handle, group => Handle, waits => u32, list => Handle, event => Handle)
}

unsafe extern "C" fn get_event_profiling_info(
    event: Handle,
    info: u32,
    room: usize,
    value: *mut u64,
    size: Handle,
) -> i32 {
    let status = next!(GET_EVENT_PROFILING_INFO, i32; event => Handle, info => u32, room => usize, value => *mut u64, size => Handle);
    if *BEHAVIOUR == "apple" && !value.is_null() {
        value.write_unaligned(value.read_unaligned() / 125 * 3);
    }
    status
}

/// llvmpipe's buffers lie in the host's memory, and stay where a map has shown them.
unsafe extern "C" fn create_from_gl_buffer(
    context: Handle,
    flags: u64,
    name: u32,
    status: *mut i32,
) -> Handle {
    const GL_BUFFER_SIZE: u32 = 0x8764;
    const GL_READ_WRITE: u32 = 0x88BA;
    let (mut state, mut bytes) = (STATE.lock().unwrap(), 0i64);
    assert!(state.sharing_contexts.contains(&(context as usize)));
    gl::<unsafe extern "C" fn(u32, u32, *mut i64)>(c"glGetNamedBufferParameteri64v")(
        name,
        GL_BUFFER_SIZE,
        &mut bytes,
    );
    let gl_storage = gl::<unsafe extern "C" fn(u32, u32) -> usize>(c"glMapNamedBuffer")(name, GL_READ_WRITE);
    gl::<unsafe extern "C" fn(u32) -> u8>(c"glUnmapNamedBuffer")(name);
    assert!(bytes > 0 && gl_storage != 0);
    let memory = next!(CREATE_BUFFER, Handle; context => Handle, flags => u64, bytes as usize => usize, null_mut() => Handle, status => *mut i32);
    state.buffers.retain(|earlier| earlier.memory != memory as usize);
    state.buffers.push(SharedBuffer {
        memory: memory as usize,
        gl_storage,
        bytes: bytes as usize,
        is_acquired: false,
    });
    memory
}

/// Returns where GL keeps the buffer, and its size. Acquiring and releasing must take turns.
unsafe fn hand_over(memory: *const Handle, to_opencl: bool) -> (usize, usize) {
    let mut state = STATE.lock().unwrap();
    let buffer = state.buffers.iter_mut().find(|buffer| buffer.memory == *memory as usize).unwrap();
    assert_ne!(std::mem::replace(&mut buffer.is_acquired, to_opencl), to_opencl);
    (buffer.gl_storage, buffer.bytes)
}

unsafe extern "C" fn enqueue_acquire(
    _: Handle,
    _: u32,
    memory: *const Handle,
    _: u32,
    _: Handle,
    _: Handle,
) -> i32 {
    hand_over(memory, true);
    if *BEHAVIOUR == "shares-slowly" {
        std::thread::sleep(Duration::from_secs(1));
    }
    CL_SUCCESS
}

/// GL sees what OpenCL wrote only from here on.
unsafe extern "C" fn enqueue_release(
    queue: Handle,
    _: u32,
    memory: *const Handle,
    _: u32,
    _: Handle,
    _: Handle,
) -> i32 {
    let (gl_storage, bytes) = hand_over(memory, false);
    let bytes = if *BEHAVIOUR == "shares-wrongly" { bytes / 2 } else { bytes };
    next!(ENQUEUE_READ_BUFFER, i32; queue => Handle, *memory => Handle, CL_FALSE => u32, 0 => usize, bytes => usize, gl_storage => usize, 0 => u32, null() => *const Handle, null_mut() => Handle)
}
