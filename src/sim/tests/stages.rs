use std::sync::LazyLock;

use glam::{DVec3, UVec2, Vec3};

use super::reference::{Particle, Reference};
use crate::gpu::{Buffer, Device, DeviceKind, Gpu, Kernel, Program, Recipe, Scan};
use crate::scene::Scene;
use crate::sim::memory::MAP_WORDS;
use crate::sim::{Footprint, Model, Simulation, step};

static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::choose(None).unwrap());

const COUNT: usize = 1500;

/// Random particles: `piled` of them within one h of a corner, the rest within `reach` of it.
fn cloud(device: &Device, seed: u64, set: &[&str], reach: f64, piled: usize, map_words: usize) -> Simulation {
    let text = "domain.max = [0.2, 0.11, 0.1]\ndomain.friction = 0.8\ndomain.speed_loss = 0.25\n\
                fluid = { spacing = 0.01, viscosity = 0.5, k = 50 }\n[[fill]]\nmax = [0.1, 0.1, 0.1]";
    let set: Vec<_> = set.iter().map(|set| set.to_string()).collect();
    let mut model = Model::new(&Scene::parse("cloud", text, &set).unwrap(), 0).unwrap();
    model.supply.capacity = COUNT as u64;
    let (tank, footprint) = (model.tank(), Footprint { map_words, ..Footprint::new(&model) });
    let mut simulation = Simulation::empty(&Gpu::open(device).unwrap(), footprint, model).unwrap();

    let mut random = fastrand::Rng::with_seed(seed);
    let mut unit = || DVec3::from_array([(); 3].map(|()| random.f64()));
    let particles: Vec<(Vec3, Vec3)> = (0..COUNT)
        .map(|index| {
            let room = if index < piled { DVec3::splat(0.023) } else { tank.size().min(DVec3::splat(reach)) };
            ((tank.min + unit() * room).as_vec3(), (4.0 * unit() - 2.0).as_vec3())
        })
        .collect();
    simulation.state.particles.write(0, &particles).unwrap();
    simulation.start(COUNT).unwrap();
    simulation
}

fn as_gpu() -> Device {
    let mut device = DEVICE.clone();
    device.kind = DeviceKind::Gpu;
    device
}

fn clouds() -> impl Iterator<Item = Simulation> {
    let cases: [(&[&str], f64, usize, usize); 9] = [
        (&[], 1.0, 0, MAP_WORDS),
        (&[], 1.0, 1200, MAP_WORDS),
        (&[], 1.0, 100, 2),
        (&["fluid.h=0.04"], 1.0, 0, MAP_WORDS),
        (&["domain.max=[500, 300, 400]"], 0.12, 50, MAP_WORDS),
        (&["domain.max=[3, 0.05, 0.05]"], 0.6, 0, MAP_WORDS),
        (&["domain.periodic=[x, y, z]"], 1.0, 300, MAP_WORDS),
        (&["domain.periodic=[x, y, z]", "domain.max=[0.07, 0.07, 0.07]"], 1.0, 0, 3),
        (&["domain.periodic=[x, z]", "domain.max=[1.5, 0.06, 0.08]"], 2.0, 0, MAP_WORDS),
    ];
    let on = move |device: Device, count| {
        (0..count)
            .zip(cases)
            .map(move |(seed, (set, reach, piled, words))| cloud(&device, seed, set, reach, piled, words))
    };
    // A CPU runs the kernels in the shape that GPUs get, too.
    on(DEVICE.clone(), 9).chain(on(as_gpu(), 9))
}

/// The state after the last step's density: before its kick if `velocity` is the sorted one.
fn read<'a>(simulation: &'a Simulation, velocity: &Buffer<glam::Vec4>) -> Reference<'a> {
    let particles = &simulation.state.particles;
    let [position, motion, state] =
        [&particles.position, velocity, &particles.velocity].map(|field| field.read(0..COUNT).unwrap());
    let particle = |index: usize| {
        let density = f64::from(state[index].w);
        let pressure = f64::from(position[index].w) * density * density;
        Particle {
            position: position[index].truncate().as_dvec3(),
            velocity: motion[index].truncate().as_dvec3(),
            slip: DVec3::ONE,
            density,
            pressure,
        }
    };
    Reference { simulation, particles: (0..COUNT).map(particle).collect() }
}

fn ids(simulation: &Simulation) -> Vec<u32> {
    simulation.state.particles.id.read(0..COUNT).unwrap()
}

/// For each slot after a step, the slot that its particle had before.
fn step_and_trace(simulation: &mut Simulation) -> Vec<usize> {
    let mut slot_of = vec![0; COUNT];
    ids(simulation).iter().enumerate().for_each(|(slot, &id)| slot_of[id as usize] = slot);
    simulation.advance(1).unwrap();
    ids(simulation).iter().map(|&id| slot_of[id as usize]).collect()
}

/// Runs a kernel that writes two numbers a particle.
fn inspect(simulation: &Simulation, body: &str) -> Vec<UVec2> {
    let source = format!(
        "kernel void inspect(const Params params, NEIGHBOUR_ARGUMENTS, global const Status *status,
                             global const float4 *position, global uint2 *found) {{
            uint i = get_global_id(0);
            if (i >= status->count) return;
            float3 here = position[i].xyz;
            {body}
        }}"
    );
    let recipe =
        step::recipe(&simulation.gpu, &simulation.model).generate("inspect.cl", source).with("inspect.cl");
    let kernel = Kernel::new(&Program::build(&simulation.gpu, recipe).unwrap(), "inspect", "test").unwrap();
    let found = Buffer::<UVec2>::new(&simulation.gpu, COUNT).unwrap();
    kernel
        .launch(COUNT, &[&simulation.state.neighbours(), &simulation.state.particles.position, &found])
        .unwrap();
    found.read(0..COUNT).unwrap()
}

#[test]
fn scan_sums_what_comes_before() {
    let gpu = Gpu::open(&as_gpu()).unwrap();
    let program = Program::build(&gpu, Recipe::new(&[Scan::FILE])).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for len in [8, 4096, 100_008, 3_000_000] {
        let values: Vec<_> = (0..len).map(|_| random.u32(0..9)).collect();
        let buffer = Buffer::new(&gpu, len).unwrap();
        buffer.write(0, &values).unwrap();
        Scan::new(&gpu, &program, len, "scan").unwrap().run(&buffer).unwrap();
        let expected: Vec<_> =
            values.iter().scan(0, |sum, value| Some(std::mem::replace(sum, *sum + value))).collect();
        assert!(buffer.read(0..len).unwrap() == expected);
    }
}

#[test]
fn hash_and_sort_are_a_stable_sort_by_cell() {
    for mut simulation in clouds() {
        let before = step_and_trace(&mut simulation);
        let cells: Vec<_> = inspect(&simulation, "found[i].x = cell_of(here, &grid);")
            .iter()
            .map(|found| found.x as usize)
            .collect();
        assert!(cells.iter().zip(&before).is_sorted_by(|a, b| a < b));

        let table = Footprint::new(&simulation.model).cells;
        let starts: Vec<_> =
            (0..table).map(|cell| cells.partition_point(|&other| other < cell) as u32).collect();
        assert!(simulation.state.cell_start.read(0..table).unwrap() == starts);
        let mut ids = ids(&simulation);
        ids.sort();
        assert!(ids.into_iter().eq(0..COUNT as u32));
    }
}

/// Checks that `search` comes once to each particle within `reach(simulation)`, and returns the most that it found.
/// More than `tenths` of the particles must be clear enough of rounding to compare.
fn finds_each_once(search: &str, tenths: usize, reach: impl Fn(&Simulation) -> f64) -> u32 {
    let mut most = 0;
    for simulation in clouds() {
        let (reference, reach) =
            (read(&simulation, &simulation.state.particles.velocity), reach(&simulation));
        // The count, and a sum of squares that tells which ones they are.
        let body = format!(
            "uint2 sum = 0;
            float reach = {};
            {search} {{
                uint within = all_bits(pair.distance_squared < reach * reach ? LANE_BIT : (lane_bits)(0));
                for (uint lane = 0; lane < LANES; lane++)
                    if (within >> lane & 1) sum += (uint2)(1, (pair.index + lane) * (pair.index + lane));
            }}
            found[i] = sum;",
            format_args!("{:.3}f * params.h", reach / simulation.liquid.h())
        );
        let all = reference.with_images(false);
        let mut compared = 0;
        for (me, found) in reference.particles.iter().zip(inspect(&simulation, &body)) {
            let within = |radius: f64| {
                let near = all.iter().filter(|(_, other)| me.position.distance(other.position) < radius);
                near.fold(UVec2::ZERO, |sum, &(index, _)| {
                    sum.wrapping_add(UVec2::new(1, (index * index) as u32))
                })
            };
            // Single precision may go either way with a pair that is that far apart.
            if within(reach * (1.0 - 1e-5)) == within(reach * (1.0 + 1e-5)) {
                assert_eq!(found, within(reach));
                (most, compared) = (most.max(found.x), compared + 1);
            }
        }
        assert!(compared > COUNT * tenths / 10);
    }
    most
}

#[test]
fn the_map_holds_every_neighbour_once() {
    let search = "FOR_EACH_NEIGHBOUR(i, here, here, position, pair)";
    assert!(finds_each_once(search, 9, |simulation| simulation.liquid.h()) > 1000);
}

#[test]
fn the_far_search_comes_to_every_particle_once() {
    let reach = |simulation: &Simulation| {
        let (h, narrowest) = (simulation.liquid.h(), simulation.model.tank().size().min_element());
        if simulation.model.periodic()[0] && narrowest < 4.0 * h { 1.5 * h } else { 2.0 * h }
    };
    assert!(finds_each_once("FOR_EACH_FAR(here, reach, position, pair)", 8, reach) > 1000);
}

#[test]
fn density_and_pressure_match_brute_force() {
    for mut simulation in clouds() {
        let last = read(&simulation, &simulation.state.particles.velocity).particles;
        let before = step_and_trace(&mut simulation);
        let (now, params) =
            (read(&simulation, &simulation.state.particles.velocity), simulation.state.params);
        for ((particle, density), slot) in now.particles.iter().zip(now.densities()).zip(before) {
            assert!((particle.density / density - 1.0).abs() < 5e-5, "{} is not {density}", particle.density);
            let pressure = 50.0
                * (density - 1000.0 + f64::from(params.sound_damping) * (density - last[slot].density))
                    .max(0.0);
            assert!((particle.pressure - pressure).abs() < 1e-4 * 50.0 * density);
        }
    }
}

#[test]
fn acceleration_and_kick_match_brute_force() {
    for mut simulation in clouds() {
        simulation.advance(1).unwrap();
        assert!(simulation.state.liquids.thick.is_none(), "the reference has only the explicit viscosity");
        let particles = &simulation.state.particles;
        let (before, after) =
            (read(&simulation, &particles.sorted_velocity), read(&simulation, &particles.velocity));
        // Packed velocities have 11 bits, and volumes 8.
        let rounding = if step::is_packed(&simulation.gpu, &simulation.model) { 5e-3 } else { 2e-4 };
        for ((before, after), (expected, size)) in
            before.particles.iter().zip(&after.particles).zip(before.accelerations())
        {
            let found = (after.velocity - before.velocity) / simulation.clock.step();
            assert!(
                found.distance(expected) < rounding * size + 1e-6 / simulation.clock.step(),
                "{found} is not {expected}"
            );
        }
    }
}

#[test]
fn drift_moves_wraps_and_bounces() {
    let mut bounces = 0;
    for mut simulation in clouds() {
        let last = read(&simulation, &simulation.state.particles.velocity).particles;
        let before = step_and_trace(&mut simulation);
        let tank = simulation.model.tank();
        for (now, slot) in
            read(&simulation, &simulation.state.particles.sorted_velocity).particles.iter().zip(before)
        {
            let free = last[slot].position + last[slot].velocity * simulation.clock.step();
            for axis in 0..3 {
                let (depth, held_at) = (
                    (free - tank.min).min(tank.max - free)[axis],
                    (now.position - tank.min).min(tank.max - now.position)[axis],
                );
                if simulation.model.periodic()[axis] || depth > 0.003 {
                    let laps = (now.position[axis] - free[axis]) / tank.size()[axis];
                    assert!((laps - laps.round()).abs() * tank.size()[axis] < 1e-6 && held_at > -1e-6);
                    assert_eq!(now.velocity[axis], last[slot].velocity[axis]);
                } else if depth < 0.002
                    && (free[axis] - tank.center()[axis]) * last[slot].velocity[axis] > 0.0
                {
                    assert!((0.0019..0.0031).contains(&held_at));
                    assert!((now.velocity[axis] + 0.75 * last[slot].velocity[axis]).abs() < 1e-5);
                    bounces += 1;
                }
            }
        }
    }
    assert!(bounces > 20);
}

#[test]
fn a_runaway_stops_the_run_with_its_time_and_place() {
    for speed in [f32::NAN, f32::INFINITY, 1e6] {
        let mut simulation = cloud(&DEVICE, 0, &[], 1.0, 0, MAP_WORDS);
        simulation.advance(3).unwrap();
        simulation.state.particles.velocity.write(700, &[glam::Vec4::new(speed, 0.0, 0.0, 1000.0)]).unwrap();
        let error = simulation.advance(50).unwrap_err();
        assert!(
            error.message.contains("diverged at t = 0.00") && error.message.contains("near ["),
            "{error}"
        );
        assert!(error.help.unwrap().contains("fluid.k"));
        assert!(simulation.advance(1).is_err());
    }
}

#[test]
fn a_build_error_names_the_real_file_and_line() {
    let recipe = Recipe::new(&["outer.cl"])
        .generate(
            "outer.cl",
            "// One.\n#include \"inner.cl\"\nkernel void outer(void) { second_fault; }\n".into(),
        )
        .generate("inner.cl", "// One.\n// Two.\n// Three.\nvoid inner(void) { first_fault; }\n".into());
    let message = Program::build(&Gpu::open(&DEVICE).unwrap(), recipe).err().unwrap().message;
    assert!(message.contains("kernels/inner.cl:4:") && message.contains("kernels/outer.cl:3:"), "{message}");
}
