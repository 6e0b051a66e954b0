//! Seeded random input: damaged files, and valid scenes. `UNDINE_FUZZ=100` does a hundred times as much.

use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::DVec3;
use undine::geometry::{Mesh, Shape};
use undine::scene::{BUILT_IN, Motion, Scene, Table};
use undine::session::Session;
use undine::sim::Model;

use crate::support::*;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("UNDINE_FUZZ").map_or(1, |times| times.parse().unwrap())
}

const PIECES: [&str; 24] = [
    "nan",
    "inf",
    "-",
    "1e300",
    "1e-300",
    "0",
    "4294967295",
    "1000000000",
    "[",
    "]",
    "\"",
    "é",
    "\n",
    "\r",
    "\t",
    "{",
    ".",
    ",",
    ";",
    "=",
    "#",
    "/",
    "\u{feff}",
    "\0",
];

fn damaged(whole: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..random.u8(1..4) {
        let at = random.usize(..=bytes.len());
        let span = at..(at + random.usize(..6)).min(bytes.len());
        let piece = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 => whole[random.usize(..whole.len())..].iter().copied().take(random.usize(..40)).collect(),
            2 => vec![0xff; span.len()],
            3 if random.bool() => return bytes[..at].to_vec(),
            _ => PIECES[random.usize(..PIECES.len())].into(),
        };
        bytes.splice(span, piece);
    }
    bytes
}

/// `is_taken` reads a damaged copy of one of `samples`, which all are taken whole.
fn fuzz<T: AsRef<[u8]>>(samples: &[T], rounds: u64, is_taken: impl Fn(usize, &[u8]) -> bool) {
    assert!(samples.iter().enumerate().all(|(number, sample)| is_taken(number, sample.as_ref())));
    let taken = seeds(rounds).filter(|&seed| {
        let (number, start) = (seed as usize % samples.len(), Instant::now());
        let bytes = damaged(samples[number].as_ref(), &mut Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| is_taken(number, &bytes)));
        let hangs = start.elapsed() > Duration::from_secs(60);
        assert!(outcome.is_ok() && !hangs, "seed {seed}: {:?}", String::from_utf8_lossy(&bytes));
        outcome.unwrap()
    });
    assert!((1..seeds(rounds).end).contains(&(taken.count() as u64)));
}

#[test]
fn a_damaged_scene_gives_a_model_or_an_error_that_names_it() {
    let samples: Vec<_> = BUILT_IN.iter().map(|scene| scene.text).collect();
    fuzz(&samples, 2000, |_, bytes| {
        let model = Scene::parse("damaged.toml", &String::from_utf8_lossy(bytes), &[])
            .and_then(|scene| Model::new(&scene, 2000));
        model.inspect_err(|error| assert!(error.to_string().contains("damaged.toml"), "{error}")).is_ok()
    });
}

#[test]
fn a_damaged_override_gives_a_scene_or_an_error() {
    let samples = [
        "fluid.ro0=800",
        "fill.0.max=[1, 0.5, 0.6]",
        "domain.periodic=[x, z]",
        "liquid.oil.preset=honey",
        "solid.0={ radius = 0.1, density = 500 }",
        "event.0.set.fluid.h=0.03",
    ];
    fuzz(&samples, 3000, |_, bytes| {
        Scene::parse("scene", "", &[String::from_utf8_lossy(bytes).into()]).is_ok()
    });
}

#[test]
fn a_damaged_table_gives_finite_numbers_or_an_error() {
    let samples = [
        "t,x,rz\n0,0,0\n0.5,0.25,-1.5\n",
        "Title;;\r\n\r\nT (ms);X [mm]\r\n0;0\r\n0,5;1\r\n",
        "# t  x\n0  0\n1  \"2\"\n",
        "sep=;\nt;x\ns;m\n0;1\n",
        "0, 7, 0\n0.5, 8, 1e-3\n",
        ",t,rz\n,seconds,degrees\n0,0,0\n1,0.5,10\n",
    ];
    fuzz(&samples, 20_000, |sample, bytes| {
        let names = if sample == 4 { vec!["t".into(), "-".into(), "x (km)".into()] } else { Vec::new() };
        let table = Table::parse(bytes, &names);
        let columns = table
            .iter()
            .flat_map(|table| table.columns.iter().map(|column| (&column.values, table.lines.len())));
        columns.for_each(|(values, rows)| {
            assert!(values.len() == rows && values.iter().all(|value| value.is_finite()))
        });
        table.is_ok()
    });
}

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// A tetrahedron in each format, with a header that claims `count` triangles.
fn tetrahedra(count: u32) -> [(&'static str, Vec<u8>); 5] {
    let ply = |format| {
        let properties = "property float x\nproperty float y\nproperty float z";
        format!(
            "ply\nformat {format} 1.0\nelement vertex 4\n{properties}\nelement face {count}\nproperty list uchar int vertex_indices\nend_header\n"
        )
    };
    let point = |corner: usize| CORNERS[corner].map(|value| value.to_string()).join(" ");
    let facets = FACES.map(|face| {
        format!(
            "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n",
            face.map(|corner| format!("vertex {}\n", point(corner))).concat()
        )
    });
    let records = FACES
        .map(|face| [&[0; 12], bytemuck::cast_slice(&face.map(|corner| CORNERS[corner])), &[0; 2]].concat());
    let lists =
        FACES.map(|face| [&[3], bytemuck::cast_slice::<_, u8>(&face.map(|corner| corner as i32))].concat());
    let lines = [0, 1, 2, 3].map(|corner| point(corner) + "\n").concat()
        + &FACES.map(|[a, b, c]| format!("3 {a} {b} {c}\n")).concat();
    [
        ("stl", [&[0; 80][..], &count.to_le_bytes(), &records.concat()].concat()),
        (
            "ply",
            [ply("binary_little_endian").as_bytes(), bytemuck::cast_slice(&CORNERS), &lists.concat()]
                .concat(),
        ),
        ("ply", (ply("ascii") + &lines).into()),
        ("stl", format!("solid a\n{}endsolid a\n", facets.concat()).into()),
        ("obj", obj(&CORNERS.map(|corner| corner.map(f64::from)), &FACES.map(Vec::from)).into()),
    ]
}

#[test]
fn a_damaged_mesh_gives_a_mesh_or_an_error() {
    let (extensions, samples): (Vec<_>, Vec<_>) = tetrahedra(4).into_iter().unzip();
    fuzz(&samples, 10_000, |number, bytes| Mesh::parse(extensions[number], bytes).is_ok());
}

#[test]
fn a_header_that_claims_a_billion_triangles_is_refused_under_a_cap_on_memory() {
    for (extension, bytes) in &tetrahedra(1_000_000_000)[..3] {
        let (file, mut capped) =
            (temporary(&format!(".{extension}"), bytes), std::process::Command::new("prlimit"));
        capped.args(["--as=1000000000", "--cpu=10", env!("CARGO_BIN_EXE_undine"), "check", "still", "--set"]);
        capped.arg(format!("solid.0.file={:?}", file.path()));
        assert_refused(capped, 2, &file.path().display().to_string());
    }
}

/// Of any size from centimetres to tens of metres. Nothing in it takes liquid away.
fn random_scene(random: &mut Rng) -> String {
    let scale = 0.03 * 1000f64.powf(random.f64());
    let (size, speed) =
        (scale * DVec3::from_array([(); 3].map(|()| 0.5 + random.f64())), (10.0 * scale).sqrt());
    let between = |random: &mut Rng, low: DVec3, high: DVec3| {
        (low + (high - low) * DVec3::from_array([(); 3].map(|()| random.f64()))).to_array()
    };
    let any = |random: &mut Rng, most: f64| between(random, DVec3::splat(-most), DVec3::splat(most));
    let shape = |random: &mut Rng, share: f64| {
        let (at, radius) = (between(random, 0.2 * size, 0.8 * size), share * scale * (0.5 + random.f64()));
        let [min, max] = [-radius, radius].map(|by| at.map(|middle| middle + by));
        match random.u8(..3) {
            0 => format!("center = {at:?}\nradius = {radius}\n"),
            1 => format!(
                "from = {at:?}\nto = {:?}\nradius = {}\n",
                between(random, 0.2 * size, 0.8 * size),
                radius / 2.0
            ),
            _ => format!("min = {min:?}\nmax = {max:?}\n"),
        }
    };
    let sometimes =
        |random: &mut Rng, line: String| if random.u8(..3) == 0 { line + "\n" } else { String::new() };
    let gravity = if random.bool() { [0.0, -9.81, 0.0] } else { any(random, 10.0) };
    let mut text = format!(
        "[domain]\nmax = {:?}\ngravity = {gravity:?}\nfriction = {}\nspeed_loss = {}\n",
        size.to_array(),
        random.f64(),
        random.f64()
    );
    text += &sometimes(
        random,
        format!("motion = {{ amplitude = [{}, 0, 0], period = {} }}", 0.05 * scale, 4.0 * scale / speed),
    );
    text += &format!(
        "[fluid]\nspacing = {}\nviscosity = {}\n",
        scale / 14.0,
        1e3 * speed * scale * 1e-7f64.powf(random.f64())
    );
    text += &sometimes(random, format!("surface_tension = {}", 50.0 * scale * scale));
    text += &format!("[solver]\ncompression = {}\n", 0.003 * 10f64.powf(random.f64()));
    text += &sometimes(random, "method = 'dfsph'".into());
    text += &format!("[output]\nfps = {}\n", speed / scale);
    for _ in 0..random.u8(1..4) {
        text += &format!("[[fill]]\n{}velocity = {:?}\n", shape(random, 0.3), any(random, 0.5 * speed));
    }
    for _ in 0..random.u8(..3) {
        text += &format!("[[solid]]\n{}", shape(random, 0.13));
        text += &match random.u8(..3) {
            0 => format!("density = {}\n", 50.0 * 100f64.powf(random.f64())),
            1 => format!("motion = {{ axis = {:?}, rpm = {} }}\n", any(random, 1.0), 10.0 * speed / scale),
            _ => String::new(),
        };
    }
    let jet = format!(
        "at = {:?}\ndirection = {:?}\nradius = {}\nspeed = {speed}",
        between(random, 0.1 * size, 0.9 * size),
        any(random, 1.0),
        scale / 10.0
    );
    text + &sometimes(random, format!("[[emitter]]\n{jet}"))
}

#[test]
fn a_random_scene_loses_and_leaks_nothing() {
    let mut ran = 0;
    for seed in seeds(12) {
        let text = random_scene(&mut Rng::with_seed(seed));
        let Ok(model) = Model::new(&scene(&text, &[]), 0) else { continue };
        let (end, at_start, spacing) =
            (3.0 / model.scene.settings.output.fps, model.particles, model.spacing);
        let mut session = Session::new(&gpu(), model).unwrap();
        session.run_to(end).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        let (frame, summary) =
            (session.simulation.frame(end).unwrap(), session.simulation.summary().unwrap());
        let (scene, poses) = (&session.scene, session.simulation.poses(end).unwrap());
        let is_lost = |point: DVec3| {
            let is_within = |solid: &undine::scene::Solid| match solid.shape {
                _ if solid.motion != Motion::Still || solid.body.is_some() => false,
                Shape::Sphere { center, radius } => point.distance(center) < radius - 0.5 * spacing,
                Shape::Box(bounds) => {
                    point.cmpgt(bounds.min + 0.5 * spacing).all()
                        && point.cmplt(bounds.max - 0.5 * spacing).all()
                }
                _ => false,
            };
            let tank = scene.tank().grown(1e-3 * spacing);
            point.clamp(tank.min, tank.max) != point || scene.solids.iter().any(is_within)
        };
        let lost = frame
            .particles
            .iter()
            .filter(|particle| is_lost(poses.tank.inverse().transform_point3(particle.position.as_dvec3())));
        let (lost, fall_speed) = (lost.count(), session.simulation.live.fall_speed());
        let mut ids = frame.wholes("id").to_vec();
        ids.sort_unstable();
        let has_all = ids.iter().copied().take(at_start as usize).eq(0..at_start as u32)
            && ids.is_sorted_by(|a, b| a < b);
        assert!(
            lost == 0 && has_all && summary.rms_speed < 1.5 * fall_speed && summary.energy.is_finite(),
            "seed {seed}: {lost} {has_all} {summary:?}\n{text}"
        );
        ran += 1;
    }
    assert!(ran > seeds(12).end / 2);
}
