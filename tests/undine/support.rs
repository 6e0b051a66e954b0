use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use glam::DVec3;
use undine::gpu::{Device, DeviceKind, Gpu};
use undine::scene::{BuiltIn, Scene};
use undine::session::Session;
use undine::sim::{DEFAULT_PARTICLES, Model, Sample};

/// Khronos's loader cuts this variable short in place, which would hide devices from child processes.
static DRIVERS: LazyLock<Option<OsString>> = LazyLock::new(|| std::env::var_os("OCL_ICD_FILENAMES"));

static DEVICE: LazyLock<Device> = LazyLock::new(|| {
    LazyLock::force(&DRIVERS);
    Device::choose(None).unwrap()
});

/// With `UNDINE_AS_GPU` set, every test of the library gets a GPU's shapes.
pub fn gpu() -> Gpu {
    if std::env::var_os("UNDINE_AS_GPU").is_some() { as_gpu() } else { Gpu::open(&DEVICE).unwrap() }
}

/// The same device, with the work-groups and loops that a GPU gets.
pub fn as_gpu() -> Gpu {
    let mut device = DEVICE.clone();
    device.kind = DeviceKind::Gpu;
    Gpu::open(&device).unwrap()
}

pub fn scene(text: &str, set: &[&str]) -> Scene {
    let text = BuiltIn::named(text).map_or(text, |scene| scene.text);
    let set: Vec<_> = set.iter().map(|set| set.to_string()).collect();
    Scene::parse("test", text, &set).unwrap_or_else(|error| panic!("{error}"))
}

pub fn model(text: &str, set: &[&str]) -> Model {
    Model::new(&scene(text, set), DEFAULT_PARTICLES).unwrap_or_else(|error| panic!("{error}"))
}

/// `text` is a scene, or the name of a built-in one.
pub fn session(text: &str, set: &[&str]) -> Session {
    Session::new(&gpu(), model(text, set)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn particles_at(session: &mut Session, time: f64) -> Vec<Sample> {
    session.run_to(time).unwrap_or_else(|error| panic!("{error}"));
    session.simulation.frame(time).unwrap().particles
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    assert!(count > 0);
    sum / f64::from(count)
}

pub fn centre(particles: &[Sample]) -> DVec3 {
    particles.iter().map(|p| p.position.as_dvec3()).sum::<DVec3>() / particles.len() as f64
}

pub fn assert_in_tank(session: &Session, particles: &[Sample]) {
    let tank = session.scene.tank();
    let (min, max) = (tank.min.as_vec3(), tank.max.as_vec3());
    assert_eq!(particles.len() as u64, session.simulation.model.particles);
    assert!(particles.iter().all(|p| p.position.clamp(min, max) == p.position && p.velocity.is_finite()));
}

/// Prints the figure, so that `--nocapture` gives the table of docs/accuracy.md.
#[track_caller]
pub fn assert_within(what: &str, error: f64, limit: f64) {
    println!("{what}: {error:+.4} (limit {limit})");
    assert!(error.abs() <= limit, "{what} is {error}, over the limit of {limit}");
}

/// The program, working in `folder`.
pub fn undine(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_undine"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.envs(DRIVERS.iter().map(|drivers| ("OCL_ICD_FILENAMES", drivers)));
    command
}

#[track_caller]
pub fn json(mut command: Command) -> serde_json::Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Width, height and RGB.
pub fn read_png(path: &Path) -> (u32, u32, Vec<u8>) {
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgb).unwrap();
    (info.width, info.height, rgb)
}

/// The share of pixels that have the colour of slow water.
pub fn blue_share(rgb: &[u8]) -> f64 {
    mean(rgb.chunks(3).map(|pixel| f64::from(i32::from(pixel[2]) - i32::from(pixel[0]) > 60)))
}

/// A file whose name ends in `name`.
pub fn temporary(name: &str, content: &(impl AsRef<[u8]> + ?Sized)) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::with_suffix(name).unwrap();
    std::fs::write(file.path(), content).unwrap();
    file
}

pub fn obj(vertices: &[[f64; 3]], faces: &[Vec<usize>]) -> String {
    let vertices = vertices.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    vertices
        .chain(
            faces
                .iter()
                .map(|face| format!("f{}\n", face.iter().map(|n| format!(" {}", n + 1)).collect::<String>())),
        )
        .collect()
}

#[track_caller]
pub fn assert_refused(mut command: Command, code: i32, expected: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(code) && message.contains(expected) && output.stdout.is_empty(),
        "{message}"
    );
}

/// `options` are those of `undine validate`.
#[track_caller]
pub fn assert_valid(options: &str) {
    let cases = json(undine(Path::new("."), &format!("validate {options}")));
    let checks: Vec<_> =
        cases.as_array().unwrap().iter().flat_map(|case| case["checks"].as_array().unwrap()).collect();
    assert!(!checks.is_empty() && checks.iter().all(|check| check["passed"] == true), "{cases}");
}
